"""The model folder: all that post-editing needs, in files that hold no code and name no path."""

import dataclasses
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np
import safetensors.torch
import torch

from fairseq_ape.editor.known_words import KnownWords, words_of
from fairseq_ape.editor.pretrained.scorer import Scorer
from fairseq_ape.editor.text_form import TextForm
from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import open_folder
from fairseq_ape.nn.network import Network
from fairseq_ape.nn.stored import build_network
from fairseq_ape.nn.vocabulary import VOCABULARY_FILE, Vocabulary
from fairseq_ape.rerank.features import EditFeatures, Feature, LanguageModel, OperationModel
from fairseq_ape.rerank.ngram import NgramModel

FORMAT = 2
MANIFEST = "model.json"
_LEARNT = "learnt.npy"
_WORDS = "words.json"


@dataclass(frozen=True)
class Member:
    """A network of the ensemble. One that reads from right to left sees every row of tokens reversed."""

    architecture: str
    network: Network
    right_to_left: bool = False


@dataclass(frozen=True)
class Model:
    """`weights` rank the candidates, by feature. With none, the model passes the MT through.

    `learnt` holds a digest of each real segment that it was trained on. `langs` is None where
    they are not known.
    """

    vocabulary: Vocabulary
    members: Sequence[Member]
    language_model: LanguageModel
    operation_model: OperationModel
    beam: int
    scorers: Sequence[Scorer] = ()
    weights: dict[str, float] = field(default_factory=dict)
    validation: dict[str, float] = field(default_factory=dict)
    learnt: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    langs: tuple[str, str] | None = None
    tokenised: bool = False
    known_words: KnownWords = field(default_factory=KnownWords)

    @property
    def form(self) -> TextForm:
        return TextForm(self.tokenised, self.vocabulary)

    @property
    def ngrams(self) -> NgramModel:
        """Of the training post-edits."""
        return cast(NgramModel, self.language_model.model)

    @property
    def features(self) -> list[Feature]:
        return [EditFeatures(self.language_model.model.tokenizer), self.language_model, self.operation_model]

    def to(self, device: torch.device | str) -> Model:
        for module in (*(member.network for member in self.members), *(each.model for each in self.scorers)):
            module.to(device)
        return self

    def save(self, path: str | Path) -> None:
        with open_folder(path, model_files) as folder:
            (folder / VOCABULARY_FILE).write_bytes(self.vocabulary.model)
            self.language_model.save(folder / "language.npz")
            self.operation_model.save(folder / "operations.npz")
            np.save(folder / _LEARNT, self.learnt)
            self.known_words.save(folder / _WORDS)
            for number, member in enumerate(self.members):
                weights = safetensors.torch.save(member.network.state_dict())
                (folder / f"network{number}.safetensors").write_bytes(weights)
            for number, scorer in enumerate(self.scorers):
                scorer.save(folder / f"scorer{number}")
            manifest = {
                "format": FORMAT,
                "langs": self.langs,
                "tokenised": self.tokenised,
                "members": [
                    {
                        "architecture": member.architecture,
                        "settings": dataclasses.asdict(member.network.settings),
                        "right_to_left": member.right_to_left,
                    }
                    for member in self.members
                ],
                "beam": self.beam,
                "scorers": len(self.scorers),
                "weights": self.weights,
                "validation": self.validation,
                "sha256": {name: _digest(folder / name) for name in _files(folder)},
            }
            (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Model:
        folder = Path(path)
        if not (folder / MANIFEST).is_file():
            raise InputError(
                f"{folder}: not a model folder, as it has no {MANIFEST}. `fairseq-ape train` makes one"
            )
        try:
            return cls._read(folder, json.loads((folder / MANIFEST).read_bytes()))
        except InputError:
            raise
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RuntimeError,
            safetensors.SafetensorError,
        ) as error:
            raise InputError(f"{folder}: the model is damaged ({type(error).__name__}: {error})") from error

    @classmethod
    def _read(cls, folder: Path, manifest: dict[str, Any]) -> Model:
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{folder}: the model has format {manifest['format']}. Upgrade fairseq_ape to read it"
            )

        def checked(name: str) -> Path:
            if not (folder / name).is_file() or _digest(folder / name) != manifest["sha256"][name]:
                raise InputError(f"{folder / name}: missing or damaged. Copy the whole model folder again")
            return folder / name

        vocabulary = Vocabulary(checked(VOCABULARY_FILE).read_bytes())
        members = []
        for number, entry in enumerate(manifest["members"]):
            network = build_network(entry["architecture"], entry["settings"], vocabulary)
            network.load_state_dict(safetensors.torch.load_file(checked(f"network{number}.safetensors")))
            members.append(Member(entry["architecture"], network.eval(), entry["right_to_left"]))
        scorers = [f"scorer{number}" for number in range(manifest.get("scorers", 0))]
        for name in manifest["sha256"]:
            if name.partition("/")[0] in scorers:
                checked(name)
        model = cls(
            vocabulary,
            members,
            LanguageModel.load(checked("language.npz")),
            OperationModel.load(checked("operations.npz")),
            int(manifest["beam"]),
            [Scorer.load(folder / name) for name in scorers],
            {name: float(weight) for name, weight in manifest["weights"].items()},
            manifest["validation"],
            np.load(checked(_LEARNT)) if _LEARNT in manifest["sha256"] else np.empty(0, np.uint64),
        )
        if manifest["format"] == 1:
            return _complete_format_1(model)
        langs = manifest["langs"]
        return dataclasses.replace(
            model,
            langs=(langs[0], langs[1]) if langs else None,
            tokenised=manifest["tokenised"],
            known_words=KnownWords.load(checked(_WORDS)),
        )


def _complete_format_1(model: Model) -> Model:
    """Its n-gram models show whether its text was tokenised, and which target words it knows."""
    operands = (operation.partition(" ")[2] for operation in model.operation_model.model.ids)
    words = words_of(" ".join([*model.ngrams.ids, *operands]))
    tokenised = model.ngrams.tokenizer == "none" and "." in model.ngrams.ids
    return dataclasses.replace(model, tokenised=tokenised, known_words=KnownWords(target=frozenset(words)))


def model_files(folder: Path) -> list[str]:
    """The files that `train` wrote in a folder. There are none if its model.json is another program's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_ours = {"format", "members", "beam"} <= set(manifest) and VOCABULARY_FILE in manifest["sha256"]
        return [MANIFEST, *manifest["sha256"]] if is_ours else []
    except OSError, ValueError, LookupError, TypeError:
        return []


def _files(folder: Path) -> list[str]:
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
