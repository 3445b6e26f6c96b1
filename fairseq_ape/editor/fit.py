"""Whether text is of the kind that a model has learnt from."""

from collections.abc import Sequence
from statistics import fmean

from fairseq_ape.editor.identification import identify, language_scores, rules_out
from fairseq_ape.editor.known_words import translated_words, words_of
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.errors import InputError
from fairseq_ape.text.languages import language_name

MAX_FOREIGN_KNOWN_SHARE = 0.25

MIN_WORDS = 8  # Fewer do not show their language.
MIN_FITTING_KNOWN_SHARE = 0.7
MIN_LANGUAGE_LEAD = 15.0  # In nats, as the language identifier scores.
MODEL_SAMPLE = 1000  # Words.


def is_foreign(model: Model, mt: str) -> bool:
    """Whether the MT seems to be in another language."""
    words = words_of(mt)
    return bool(words) and _known_share(model, words) <= MAX_FOREIGN_KNOWN_SHARE


def is_familiar(model: Model, source: str, mt: str) -> bool:
    """Whether a segment is like the training data. Validation has said nothing of others."""
    return not is_foreign(model, mt) and model.known_words.is_usual(source, mt)


def refuse_language(model: Model, lang: str) -> None:
    """Raise `InputError` if the model's words show that it does not correct text in `lang`."""
    learnt = identify(_sample_words(model))
    if learnt and rules_out(learnt, lang):
        raise InputError(
            f"the model corrects {language_name(learnt)}, not {language_name(lang)}. "
            "Use a model of that language"
        )


def refuse_misfit(model: Model, pairs: Sequence[tuple[str, str]]) -> None:
    """Raise `InputError` if these (source, MT) pairs are swapped, or their MT is in another language.

    The model must miss many of the words, and a language identifier must be sure. Either alone can err:
    one on a new subject, the other on a close or rare language.
    """
    sides = [translated_words(source, mt) for source, mt in pairs]
    source_words = [word for words, _ in sides for word in words]
    mt_words = [word for _, words in sides for word in words]
    if len(mt_words) < MIN_WORDS or _known_share(model, mt_words) >= MIN_FITTING_KNOWN_SHARE:
        return
    learnt = next(iter(language_scores(_sample_words(model))))
    scores = language_scores(mt_words)
    found = next(iter(scores))
    if scores[found] - scores[learnt] < MIN_LANGUAGE_LEAD:
        return
    cause = f"the model corrects {language_name(learnt)}, but the MT seems to be {language_name(found)}"
    if next(iter(language_scores(source_words))) == learnt:
        raise InputError(f"{cause} and the source {language_name(learnt)}. Are the two swapped?")
    raise InputError(f"{cause}. Use a model of that language")


def _known_share(model: Model, words: Sequence[str]) -> float:
    return fmean(word in model.known_words.target for word in words)


def _sample_words(model: Model) -> list[str]:
    """The first words of the training post-edits, each once."""
    return words_of(" ".join(list(model.ngrams.ids)[:MODEL_SAMPLE]))
