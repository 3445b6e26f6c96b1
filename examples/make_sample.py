"""Write the sample triplets. They are synthetic: model-written templates, and an imagined engine.

The "engine" makes the same few mistakes again and again, as real ones do: a wrong term, a wrong article, a
dropped word, a verb in the wrong place. Whether "Rahmen" is wrong depends on the source.
"""

import random
import sys
from pathlib import Path

# English, the right German with its accusative article, and what the engine makes of it.
THINGS = [
    ("file", "die Datei", "die Akte"),
    ("folder", "den Ordner", "die Mappe"),
    ("layer", "die Ebene", "die Schicht"),
    ("table", "die Tabelle", "den Tisch"),
    ("frame", "den Frame", "den Rahmen"),
    ("border", "den Rahmen", "den Rahmen"),
    ("image", "das Bild", "das Bild"),
    ("page", "die Seite", "die Seite"),
    ("document", "das Dokument", "den Dokument"),
    ("template", "die Vorlage", "die Vorlage"),
    ("comment", "den Kommentar", "den Kommentar"),
    ("font", "die Schriftart", "die Quelle"),
    ("bookmark", "das Lesezeichen", "das Lesezeichen"),
    ("chart", "das Diagramm", "das Diagramm"),
]
VERBS = [
    ("open", "öffnen", "öffnen"),
    ("save", "speichern", "retten"),
    ("delete", "löschen", "löschen"),
    ("print", "drucken", "drucken"),
    ("close", "schließen", "schließen"),
    ("copy", "kopieren", "kopieren"),
    ("move", "verschieben", "bewegen"),
    ("export", "exportieren", "exportieren"),
    ("edit", "bearbeiten", "editieren"),
]
KEPT = ["%s", "%1$s", "{name}", "<b>Report</b>", "Plan_2", "Logo", "Atlas", "Index", "<i>Draft</i>", "Studio"]
# The source, the post-edit and the MT.
SENTENCES = [
    ("{Verb} the {thing}.", "{Verb} Sie {thing}.", "{Verb} Sie {thing}."),
    ("{Verb} the {thing} {kept}.", "{Verb} Sie {thing} {kept}.", "{Verb} Sie {thing} {kept}."),
    (
        "You can {verb} the {thing} later.",
        "Sie können {thing} später {verb}.",
        "Sie können {verb} {thing} später.",
    ),
    (
        "Click {button} to {verb} the {thing}.",
        "Klicken Sie auf {button}, um {thing} zu {verb}.",
        "Klicken Sie {button}, um {thing} zu {verb}.",
    ),
    (
        "Do you want to {verb} the {thing} {kept}?",
        "Möchten Sie {thing} {kept} {verb}?",
        "Wollen Sie {thing} {kept} {verb}?",
    ),
    (
        "Press F{number} to {verb} the {thing}.",
        "Drücken Sie F{number}, um {thing} zu {verb}.",
        "Drücken Sie F{number} um {thing} zu {verb}.",
    ),
    (
        "{Verb} the {thing} within {number} days.",
        "{Verb} Sie {thing} innerhalb von {number} Tagen.",
        "{Verb} Sie {thing} innerhalb {number} Tage.",
    ),
    (
        "Only the owner may {verb} the {thing}.",
        "Nur der Besitzer darf {thing} {verb}.",
        "Nur der Besitzer darf {thing} {verb}.",
    ),
]


def triplet(draw: random.Random) -> tuple[str, ...]:
    same = {
        "kept": draw.choice(KEPT),
        "number": draw.randint(2, 12),
        "button": draw.choice(["OK", "Start", "Info"]),
    }
    sides = zip(draw.choice(SENTENCES), draw.choice(THINGS), draw.choice(VERBS), strict=True)
    return tuple(
        text.format(thing=thing, verb=verb, Verb=verb.capitalize(), **same) for text, thing, verb in sides
    )


def main(folder: Path) -> None:
    draw = random.Random(1)
    triplets = list(dict.fromkeys(triplet(draw) for _ in range(2500)))
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in {"test": triplets[:100], "dev": triplets[100:200], "train": triplets[200:1200]}.items():
        for side, lines in zip(("src", "pe", "mt"), zip(*part, strict=True), strict=True):
            (folder / f"{name}.{side}").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "sample")
