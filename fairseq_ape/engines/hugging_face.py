"""A translation model in Hugging Face's format, run on this machine by CTranslate2."""

import hashlib
import json
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

import regex

from fairseq_ape.engines.backend import Backend, Options
from fairseq_ape.engines.cache import cache_folder
from fairseq_ape.engines.conversion import prepare
from fairseq_ape.engines.languages import stated_pair
from fairseq_ape.engines.parcels import WITHOUT_MARKUP
from fairseq_ape.engines.subwords import load_subwords
from fairseq_ape.errors import InputError, import_extra
from fairseq_ape.text.masking import TOKEN, Tokenised, to_tokens
from fairseq_ape.text.scripts import SPACED_WORD, UNSPACED
from fairseq_ape.text.sentences import sentences

BEAM = 4
MAX_SUBWORDS = 250  # In a sentence. Models have seen no longer ones, and drop parts of them.
SENTENCES_AT_ONCE = 32
_OPUS_MT = re.compile(r"opus-mt-(?:tc-(?:big|base)-)?([a-z]{2,3})-([a-z]{2,3})/?$")
_UNIT = regex.compile(rf"{TOKEN.pattern}|{SPACED_WORD}|(?!\s)\X")
_FLATTENED = ("<super>", "<sub>", "<fraction>", "<circle>")  # Tokenisers turn 10² into 102.


class HuggingFaceModel(Backend):
    batch_size = 128

    def __init__(self, options: Options) -> None:
        super().__init__()
        ctranslate2 = import_extra("ctranslate2", "pretrained")
        model = options.argument
        if model.startswith((".", "/")) and not Path(model).is_dir():
            raise InputError("no such folder")
        with _model_folder(model) as folder:
            self._frame = prepare(model, options.langs, folder)
            self._subwords = load_subwords(folder)
            self._translator = ctranslate2.Translator(str(folder), device="auto", compute_type="int8")
            weights = folder / "model.bin"
            self.identity = f"hf {folder.name} {weights.stat().st_mtime_ns} {self._frame} {BEAM}"
        if codes := self._frame.stated or next(iter(_OPUS_MT.findall(model)), None):
            self.langs = stated_pair(*codes)
        self._lacks = lru_cache(maxsize=100_000)(self._cannot_spell)
        self.packings = [partial(packing, mask=self._mask) for packing in WITHOUT_MARKUP]

    def translate(self, texts: Sequence[str]) -> list[str]:
        """Each sentence by itself, since models that have learnt from single ones drop some of several."""
        cut = [[sentence.strip() for (sentence,) in sentences(text)] for text in texts]
        translations = iter(self._translate_sentences([sentence for each in cut for sentence in each]))
        return [_join(list(islice(translations, len(each)))) for each in cut]

    def _translate_sentences(self, texts: list[str]) -> list[str]:
        rows = dict(enumerate(map(self._subwords.encode, texts)))
        rows = {number: row for number, row in rows.items() if 0 < len(row) <= MAX_SUBWORDS}
        results = self._translator.translate_batch(
            [self._frame.before + row + self._frame.after for row in rows.values()],
            target_prefix=[self._frame.target_prefix] * len(rows),
            max_batch_size=SENTENCES_AT_ONCE,
            beam_size=BEAM,
            max_input_length=0,
            max_decoding_length=2 * max(map(len, rows.values()), default=0) + 10,
            disable_unk=True,
            return_end_token=True,
        )
        found = {
            number: self._read(result.hypotheses[0]) for number, result in zip(rows, results, strict=True)
        }
        return [found.get(number, "") for number in range(len(texts))]

    def _read(self, tokens: list[str]) -> str:
        """A hypothesis is no translation if it never ended, or has a word that the model cannot write."""
        *words, last = tokens[len(self._frame.target_prefix) :] or [""]
        if last != self._frame.end or not set(words).isdisjoint(self._frame.special):
            return ""
        return self._subwords.decode(words)

    def _mask(self, text: str) -> Tokenised:
        """Protect also each word or sign that the tokeniser would lose."""
        masked = to_tokens(text)
        originals = dict(masked.originals)

        def protect(unit: regex.Match[str]) -> str:
            if unit[0] in originals or not self._lacks(unit[0]):
                return unit[0]
            token = f"<x{len(originals) + 1}/>"
            originals[token] = unit[0]
            return token

        return Tokenised(_UNIT.sub(protect, masked.text), originals)

    def _cannot_spell(self, unit: str) -> bool:
        is_flattened = any(unicodedata.decomposition(character).startswith(_FLATTENED) for character in unit)
        return is_flattened or not self._subwords.knows(unit)


def _join(translations: list[str]) -> str:
    if not all(translations):
        return ""
    is_unspaced = all(UNSPACED.search(translation) for translation in translations)
    return ("" if is_unspaced else " ").join(translations)


@contextmanager
def _model_folder(model: str) -> Iterator[Path]:
    """Where the converted model is kept: in the cache or, if that is read-only, for this run alone."""
    name = re.sub(r"\W+", "-", Path(model).name) + "-" + _fingerprint(model)
    folder = None
    with suppress(OSError):
        models = cache_folder("models")
        if (models / name).exists() or os.access(models, os.W_OK):
            folder = models / name
    if folder:
        yield folder
    else:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch, name)


def _fingerprint(model: str) -> str:
    """A folder's model is converted again when one of its files changes."""
    facts: list[object] = [model]
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).resolve().iterdir() if path.is_file())
        facts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]
