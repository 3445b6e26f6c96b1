import pytest

from fairseq_ape import InputError
from fairseq_ape.text.model_languages import model_code

M2M100 = ["de", "en", "fa", "no", "pt", "tl", "zh"]
NLLB = ["arb_Arab", "ary_Arab", "kor_Hang", "prs_Arab", "pes_Arab", "srp_Cyrl", "zho_Hant", "zho_Hans"]
MBART = ["ar_AR", "de_DE", "es_XX", "zh_CN"]


@pytest.mark.parametrize(
    ("codes", "wanted"),
    [
        (M2M100, {"EN-gb": "en", "pt_BR": "pt", "deu": "de", "nb": "no", "fil": "tl", "zh-Hans": "zh"}),
        (NLLB, {"ar": "arb_Arab", "ary": "ary_Arab", "ko": "kor_Hang", "fa": "pes_Arab", "sr": "srp_Cyrl"}),
        (NLLB, {"fa-AF": "prs_Arab", "zh": "zho_Hans", "zh-TW": "zho_Hant", "zho_Hant": "zho_Hant"}),
        (MBART, {"ar-EG": "ar_AR", "de_AT.UTF-8": "de_DE", "es-419": "es_XX", "zh": "zh_CN"}),
    ],
)
def test_a_language_gets_the_models_own_code(codes, wanted):
    assert {language: model_code(language, codes) for language in wanted} == wanted


@pytest.mark.parametrize(("codes", "language"), [(MBART, "xx"), (M2M100, "zh-TW"), (NLLB, "sr@latin")])
def test_a_language_or_script_that_the_model_lacks_is_refused(codes, language):
    with pytest.raises(InputError, match=f"does not know the language {language}"):
        model_code(language, codes)
