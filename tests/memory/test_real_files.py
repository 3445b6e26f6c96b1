"""Files as translation tools save them, through a memory and out again."""

import re
from collections import Counter
from pathlib import Path

import pytest
from lxml import etree

from fairseq_ape.cli import main
from fairseq_ape.formats.jobs import read_segments
from fairseq_ape.repair.selector import training

PO_TARGET = re.compile(rb'^(msgstr(?:\[\d\])? )".*"\r?(?:\n".*"\r?)*', re.MULTILINE)


@pytest.fixture(autouse=True)
def no_selector(monkeypatch):
    """Exact matches need none, and training it would take most of the time."""
    monkeypatch.setattr(training, "train", lambda *_, **__: None)


def emptied(path):
    """A job as it was before anyone worked on it."""
    if path.suffix == ".po":
        data = path.read_bytes()
        header_end = PO_TARGET.search(data).end()
        return data[:header_end] + PO_TARGET.sub(rb'\1""', data[header_end:])
    root = etree.parse(path).getroot()
    etree.strip_elements(root, "{*}target", with_tail=False)
    etree.strip_attributes(root, "approved", "state", "subState", "conf", "{MQXliff}status")
    return etree.tostring(root)


def test_every_job_emptied_and_filled_from_its_own_memory_gets_each_translation_back(command, real_data):
    restored = 0
    for path in sorted(path for path in real_data.glob("cat/*/*") if path.parent.name != "tmx"):
        originals = list(read_segments(path))
        wanted = {
            number: each.target for number, each in enumerate(originals) if each.finished and each.source
        }
        if not wanted:
            continue
        source, target = originals[0].langs
        memory, job, filled = (f"{name}-{path.name}" for name in ("memory", "job", "filled"))
        Path(job).write_bytes(emptied(path))
        assert not any(segment.target for segment in read_segments(job))
        command("build", memory, "--langs", f"{source or 'en'}:{target or 'fr'}", path)
        assert main(["translate", job, "--memory", memory, "-o", filled]) == 0
        segments = list(read_segments(filled))
        wanted = {number: text for number, text in wanted.items() if not segments[number].locked}
        assert {number: segments[number].target for number in wanted} == wanted, path
        restored += len(wanted)
    assert restored == 1462


def language_of(variant):
    return next(value for name, value in variant.items() if name.endswith("lang")).lower()


def describe(element):
    """Its attributes, notes and properties, but for those that an export adds."""
    attributes = sorted((name, value) for name, value in element.items() if not name.endswith("lang"))
    notes = [(each.get("type", ""), each.text) for each in element if each.tag in ("prop", "note")]
    return attributes, [note for note in notes if "fairseq" not in note[0]]


def units_by_lxml(path, languages):
    units = set()
    for unit in etree.parse(path, etree.XMLParser(remove_comments=True)).iter("tu"):
        variants = {}
        for variant in sorted(unit.iter("tuv"), key=lambda each: len(language_of(each)) > 2):
            seg = variant.find("seg")
            tags = [(tag.tag, sorted(tag.items()), tag.text) for tag in seg.iterdescendants()]
            if text := "".join(seg.itertext()).strip():
                variants.setdefault(language_of(variant)[:2], (describe(variant), tags, text))
        if set(languages) <= set(variants):
            units.add(str((describe(unit), [variants[language] for language in languages])))
    return units


def test_every_tmx_file_survives_with_its_dates_properties_and_tags(command, real_data):
    compared = 0
    for number, path in enumerate(sorted(real_data.glob("cat/tmx/*"))):
        languages = Counter(language_of(variant)[:2] for variant in etree.parse(path).iter("tuv"))
        target = next(language for language, _ in languages.most_common() if language != "en")
        command("build", f"{number}.tm", "--langs", f"en:{target}", path)
        command("export", f"{number}.tm", "-o", "out.tmx")
        units = units_by_lxml(path, ("en", target))
        assert units_by_lxml("out.tmx", ("en", target)) == units, path
        compared += len(units)
    assert compared == 1020
