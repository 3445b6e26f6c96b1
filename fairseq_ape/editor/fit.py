"""Whether text is of the kind that a model has learnt from."""

from collections.abc import Sequence
from statistics import fmean

from fairseq_ape.editor.known_words import words_of
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.errors import InputError
from fairseq_ape.text.languages import language_name

MAX_FOREIGN_KNOWN_SHARE = 0.25

MIN_WORDS = 8  # Fewer do not show their language.
MIN_FITTING_KNOWN_SHARE = 0.7
MIN_LANGUAGE_LEAD = 15.0  # In nats, as the language identifier scores.
MODEL_SAMPLE = 1000  # Words.


def is_foreign(model: Model, mt: str) -> bool:
    """Whether the MT is in another language or on another subject. Validation has said nothing of those."""
    words = words_of(mt)
    return bool(words) and _known_share(model, words) <= MAX_FOREIGN_KNOWN_SHARE


def refuse_misfit(model: Model, pairs: Sequence[tuple[str, str]]) -> None:
    """Raise `InputError` if these (source, MT) pairs are swapped, or their MT is in another language.

    The model must miss many of the words, and a language identifier must be sure. Either alone can err:
    one on a new subject, the other on a close or rare language.
    """
    source_words, mt_words = _translated_words(pairs)
    if len(mt_words) < MIN_WORDS or _known_share(model, mt_words) >= MIN_FITTING_KNOWN_SHARE:
        return
    learnt = next(iter(_language_scores(list(model.ngrams.ids)[:MODEL_SAMPLE])))
    scores = _language_scores(mt_words)
    found = next(iter(scores))
    if scores[found] - scores[learnt] < MIN_LANGUAGE_LEAD:
        return
    cause = f"the model corrects {language_name(learnt)}, but the MT seems to be {language_name(found)}"
    if next(iter(_language_scores(source_words))) == learnt:
        raise InputError(f"{cause} and the source {language_name(learnt)}. Are the two swapped?")
    raise InputError(f"{cause}. Use a model of that language")


def _translated_words(pairs: Sequence[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The words of the sources and of the MT. Those on both sides, such as names, show no language."""
    source_words, mt_words = [], []
    for pair in pairs:
        source, mt = map(words_of, pair)
        shared = set(source) & set(mt)
        source_words += [word for word in source if word not in shared]
        mt_words += [word for word in mt if word not in shared]
    return source_words, mt_words


def _known_share(model: Model, words: Sequence[str]) -> float:
    return fmean(word in model.known_words for word in words)


def _language_scores(words: Sequence[str]) -> dict[str, float]:
    """The likeliest language comes first."""
    import py3langid

    return dict(py3langid.rank(" ".join(words)))
