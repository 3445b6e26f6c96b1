"""Files as translation tools save them, checked by readers that share no code with ours."""

import csv
import re
import subprocess
from collections import Counter

import pytest
from lxml import etree
from translate.storage import pypo, tmx, xliff, xliff2

from fairseq_ape.errors import InputError
from fairseq_ape.formats.jobs import open_job, read_segments
from fairseq_ape.formats.pairs import read_pairs
from fairseq_ape.formats.segments import Status

CODES = ("g", "x", "bx", "ex", "bpt", "ept", "ph", "it", "pc", "sc", "ec", "cp")


def files(real_data, *kinds):
    found = [path for kind in kinds for path in sorted((real_data / "cat" / kind).iterdir())]
    assert found
    return found


def edit_everything(path, output):
    job = open_job(path, all_targets=True)
    for number, segment in enumerate(job.segments):
        assert job.update(segment, f"{segment.target or segment.source} Ж&<", 85 if number % 2 else None), (
            path
        )
    job.save(output)
    return len(job.segments)


def texts(unit):
    return {"".join(seg.itertext()).strip() for seg in unit.xmlelement.iter("seg")}


def po_units(path):
    data = path.read_bytes()
    if b"charset=CP1251" in data:  # translate-toolkit stumbles over this charset
        data = data.decode("cp1251").replace("charset=CP1251", "charset=UTF-8").encode()
    return pypo.pofile.parsestring(data).units


def forms(unit):
    return unit.target.strings if unit.hasplural() else [unit.target]


def msgfmt_errors(path):
    report = subprocess.run(["msgfmt", "-c", "-o", "-", path], capture_output=True).stderr.decode("latin-1")
    return Counter(re.findall(r"\.po:\d+: (?!warning)(.*)", report))


def test_every_tmx_file_imports(real_data):
    with (real_data / "cat/MANIFEST.tsv").open(encoding="utf-8") as manifest:
        units = {row["file"]: int(row["units"]) for row in csv.DictReader(manifest, delimiter="\t")}
    for path in files(real_data, "tmx"):
        with pytest.raises(InputError, match="Languages found") as refusal:
            list(read_pairs(path, ("xx", "yy")))
        found = {code[:2].lower() for code in str(refusal.value).split("found: ")[1].split(", ")}
        imports = [list(read_pairs(path, ("en", other))) for other in sorted(found - {"en"})]
        assert max(map(len, imports)) <= units[f"tmx/{path.name}"] <= sum(map(len, imports)), path
        if len(found) == 2 and not re.search(r"<[gx]\d", str(imports)):
            theirs = tmx.tmxfile.parsestring(path.read_bytes()).units
            assert [{*pair} for pair in imports[0]] == [texts(u) for u in theirs], path


def test_every_job_imports_its_finished_translations(real_data):
    counts = {}
    for path in files(real_data, "po", "xliff", "sdlxliff"):
        source, target = open_job(path).langs
        counts[path.name] = len(list(read_pairs(path, (source or "en", target or "fr"))))
        if path.suffix == ".po":
            theirs = po_units(path)
            assert counts[path.name] == sum(
                bool(t.strip()) for u in theirs if u.istranslated() for t in forms(u)
            )
    assert counts["openxliff_OpenXLIFF_Java_es.xlf"] == 519
    assert counts["memoqqa_sample.mqxliff"] == 6
    assert counts["rws_TTSExample.docx.sdlxliff"] == 0


def test_every_job_round_trips_byte_for_byte(real_data, tmp_path):
    for path in files(real_data, "po", "xliff", "sdlxliff"):
        job = open_job(path, all_targets=True)
        assert all(job.update(segment, segment.target) for segment in job.segments if segment.target)
        job.save(tmp_path / "out")
        assert (tmp_path / "out").read_bytes() == path.read_bytes()


def codes(element):
    found = () if element is None else element.iter(*(f"{{*}}{name}" for name in CODES))
    return Counter((code.tag, *sorted(code.items())) for code in found)


def without_targets(path):
    root = etree.parse(path).getroot()
    etree.strip_elements(root, "{*}target", "{*}alt-trans")
    for note in root.xpath("//*[@from='fairseq-ape' or @category='fairseq-ape']"):
        note.getparent().remove(note)
    for group in root.xpath("//*[local-name()='notes' and not(*)]"):
        group.getparent().remove(group)
    marks = {"state", "subState", "conf", "origin", "origin-system", "percent", "status"}
    return [
        (
            node.tag,
            (node.text or "").strip(),
            {k: v for k, v in node.items() if k.split("}")[-1] not in marks},
        )
        for node in root.iter(etree.Element)
    ]


def test_edited_xliff_keeps_its_tags_and_all_else(real_data, tmp_path):
    for path in files(real_data, "xliff", "sdlxliff"):
        output = tmp_path / path.name
        edited = edit_everything(path, output)
        assert without_targets(output) == without_targets(path)
        assert sum(segment.target.endswith("Ж&<") for segment in read_segments(output)) == edited
        store = xliff2.Xliff2File if b"document:2.0" in path.read_bytes() else xliff.xlifffile
        before, after = (store.parsestring(each.read_bytes()).units for each in (path, output))
        marked = 0
        for old, new in zip(before, after, strict=True):
            source, target = (old.xmlelement.find(f"{{*}}{name}") for name in ("source", "target"))
            written = new.xmlelement.find("{*}target")
            marked += (changes := (new.target or "").count("Ж&<"))
            if changes:
                assert codes(written) == codes(target if old.target and old.target.strip() else source), path
        # translate-toolkit sees no units in a file that lacks XLIFF's namespace.
        assert marked == edited or not before, path


@pytest.mark.needs("msgfmt")
def test_edited_po_gives_msgfmt_no_new_complaint(real_data, tmp_path):
    for path in files(real_data, "po"):
        output = tmp_path / path.name
        edited = edit_everything(path, output)
        # Two files come with faults of their own: duplicate messages, and no Plural-Forms.
        assert msgfmt_errors(output) <= msgfmt_errors(path), path
        before, after = po_units(path), po_units(output)
        assert [(u.source, u.getlocations()) for u in before] == [(u.source, u.getlocations()) for u in after]
        assert sum("Ж&<" in text for u in after if u.isfuzzy() for text in forms(u)) == edited


@pytest.mark.parametrize("status", [Status.CONFIRMED, Status.DRAFT])
def test_a_translators_own_text_is_read_back_as_theirs(real_data, tmp_path, status):
    for path in files(real_data, "po", "xliff", "sdlxliff"):
        job = open_job(path, all_targets=True)
        for segment in job.segments:
            assert job.enter(segment, f"{segment.source} Ж", status is Status.CONFIRMED), path
        job.save(output := tmp_path / path.name)
        written = [each.status for each in read_segments(output) if each.target.endswith(" Ж")]
        assert written == [status] * len(job.segments), path
