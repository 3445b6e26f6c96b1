import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from translate.storage import xliff, xliff2

from fairseq_ape.errors import InputError
from fairseq_ape.formats import base_job
from fairseq_ape.formats.jobs import is_job, open_job
from fairseq_ape.formats.pairs import read_pairs


def xliff1(body, namespaces=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<xliff version=\'1.2\' {namespaces}\n'
        ' xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="a" datatype="plaintext"'
        f' source-language="en-US" target-language="de"><body>\n{body}\n</body></file></xliff>\n'
    )


def xliff_2(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">'
        f'<file id="f">{body}</file></xliff>'
    )


def unit(source, target=None, attributes="", target_attributes=""):
    target = "" if target is None else f"<target{target_attributes}>{target}</target>"
    return f'<trans-unit id="1"{attributes}><source>{source}</source>{target}</trans-unit>'


def trados(target, *records):
    marks = MARKS.format("One.", "Two.")
    return xliff1(
        f'<trans-unit id="u"><source>One. Two.</source><seg-source>{marks}</seg-source>{target}<sdl:seg-defs>'
        f'<sdl:seg id="1"{records[0]}/><sdl:seg id="2 a"{records[1]}/></sdl:seg-defs></trans-unit>',
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"',
    )


MARKS = '<g id="7"><mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2_x0020_a">{}</mrk></g>'
SENTENCES = f"<target>{MARKS}</target>"
NOTE = '<note from="fairseq-ape">{}</note>'
REVIEW = ' state="needs-review-translation" state-qualifier="mt-suggestion"'


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("xliff") / "job.xlf"

    def load(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return open_job(path, **options)

    return load


def saved(job):
    job.save(job.path)
    return job.path.read_bytes()


def test_an_edit_changes_only_its_target(load):
    before = xliff1(
        "<!-- keep --><trans-unit id='1' ><source>It&apos;s <![CDATA[a<b]]></source>\n"
        "  <target  xml:lang='de' state='new'>Es ist</target><note>&#65;</note></trans-unit>" + unit("b", "B")
    )
    job = load(before)
    assert (job.langs, job.segments[0].source) == (("en-US", "de"), "It's a<b")
    assert job.update(job.segments[0], 'l\'eau & "x" <3 &apos; ||| \t]]>')
    assert job.update(job.segments[1], "B")
    new = f'{REVIEW}>l\'eau &amp; "x" &lt;3 &amp;apos; ||| \t]]&gt;'
    assert saved(job).decode() == before.replace(" state='new'>Es ist", new)


def test_a_match_gets_a_target_and_its_score(load):
    job = load(xliff1('<trans-unit id="1">\n  <source> Open </source>\n  <note>n</note>\n</trans-unit>'))
    job.update(job.segments[0], "Öffnen", 99.7)
    assert (
        "</source>\n"
        '  <target state="needs-review-translation" state-qualifier="fuzzy-match"> Öffnen </target>\n'
        '  <alt-trans match-quality="99%" origin="fairseq-ape"><target> Öffnen </target></alt-trans>\n'
        "  <note>"
    ) in saved(job).decode()
    [read] = xliff.xlifffile.parsestring(saved(job)).units
    assert (read.target.strip(), read.isreview(), len(read.getalttrans())) == ("Öffnen", True, 1)
    assert open_job(job.path).segments == []  # A match is no raw MT.


def test_xliff_2_marks_the_segment(load):
    body = '<unit id="u"><segment><source>One</source></segment><segment state="initial">{}</segment></unit>'
    job = load(xliff_2(body.format("<source>Two</source><target>Zwo</target>")).replace(' trgLang="de"', ""))
    job.expect(("en", "de"))
    job.update(job.segments[0], "Eins", 85)
    job.update(job.segments[1], "Zwei")
    assert saved(job).decode() == xliff_2(
        '<unit id="u"><notes><note category="fairseq-ape">85% match (sentence 1)</note></notes>'
        '<segment state="initial" subState="fairseq-ape:match-85"><source>One</source>'
        '<target>Eins</target></segment><segment state="initial" subState="fairseq-ape:mt">'
        "<source>Two</source><target>Zwei</target></segment></unit>"
    )
    assert [each.isfuzzy() for each in xliff2.Xliff2File.parsestring(saved(job)).units] == [True, True]
    assert [each.target for each in open_job(job.path).segments] == ["Zwei"]


@pytest.mark.parametrize("target", ["", "<target/>", SENTENCES.format("", "")])
def test_trados_sentences_are_filled_one_by_one(load, target):
    job = load(trados(target, "", ""))
    job.update(job.segments[1], "Zwei.", 80)
    record = ' conf="Draft" origin="tm" origin-system="fairseq-ape" percent="80"'
    assert saved(job).decode() == trados(
        SENTENCES.format("", "Zwei.") + NOTE.format("80% match (sentence 2)"), "", record
    )


@pytest.mark.parametrize(
    ("record", "by_default", "with_all"),
    [
        (' conf="Draft" origin="nmt"', 1, 1),
        (' conf="Draft" origin="tm" percent="80"', 0, 1),
        (' conf="Draft" origin="interactive"', 0, 1),
        (' conf="Translated" origin="mt"', 0, 1),
        (' conf="ApprovedSignOff"', 0, 0),
        (' locked="true" conf="Draft" origin="mt"', 0, 0),
    ],
)
def test_trados_offers_only_its_mt(load, record, by_default, with_all):
    text = trados(SENTENCES.format("Eins.", "Zwei."), ' locked="true"', record)
    assert (len(load(text).segments), len(load(text, all_targets=True).segments)) == (by_default, with_all)


def test_trados_still_names_the_engine_after_an_edit(load):
    origin = ' origin="nmt" origin-system="Acme"'
    job = load(trados(SENTENCES.format("Eins.", "Zwo."), origin, origin))
    job.update(job.segments[1], "Zwei.")
    assert saved(job).decode() == trados(SENTENCES.format("Eins.", "Zwei."), origin, origin + ' conf="Draft"')


def test_sentences_without_trados_records_keep_their_own_origin(load):
    job = load(trados("", "", "").replace("sdl:seg ", "sdl:other "))
    job.update(job.segments[0], "Eins.", 70)
    job.update(job.segments[1], "Zwei.")
    assert b'<alt-trans extradata="1" match-quality="70%"' in saved(job)
    assert [each.target for each in open_job(job.path).segments] == ["Zwei."]


def test_memoq_gets_its_own_status(load):
    def memoq(*units):
        return xliff1("".join(units), 'xmlns:mq="MQXliff"')

    others = unit("b", "", ' mq:locked="locked"'), unit("c", "C", ' mq:status="ManuallyConfirmed"')
    job = load(memoq(unit("a", "", ' mq:status="NotStarted"'), *others))
    [segment] = job.segments
    job.update(segment, "A", 75)
    filled = unit("a", "A", ' mq:status="PreTranslated" mq:percent="75"')
    assert saved(job).decode() == memoq(
        filled.replace("</target>", "</target>" + NOTE.format("75% match")), *others
    )


@pytest.mark.parametrize(
    "text",
    [
        xliff1(unit("a", "A", ' translate="no"')),
        xliff1(unit("a", "A", ' approved="yes"')),
        xliff1(unit("a", "A", "", ' state="final"')),
        xliff1(unit("a", "A", "", ' state="signed-off"')),
        xliff1(f'<group translate="no"><group>{unit("a")}</group></group>'),
        xliff_2('<group translate="no"><unit id="u"><segment><source>a</source></segment></unit></group>'),
        xliff_2(
            '<unit id="u"><segment state="reviewed"><source>a</source><target>A</target></segment></unit>'
        ),
        xliff_2(
            '<unit id="u"><ignorable><source><sm id="m" translate="no"/></source></ignorable>'
            '<segment><source>a<em startRef="m"/></source></segment></unit>'
        ),
    ],
)
def test_locked_and_approved_units_are_not_offered(load, text):
    assert load(text, all_targets=True).segments == []


def test_a_copy_of_the_source_counts_as_empty_only_if_marked_untranslated(load):
    job = load(xliff1(unit("OK", "OK", "", ' state="needs-translation"') + unit("OK", "OK")))
    assert [each.target for each in job.segments] == ["", "OK"]


TAGS = [
    ('Shot by <x id="P"/>', "Shot by <x1/>"),
    ('<g id="5">a <g id="6">b</g></g>', "<g1>a <g2>b</g2></g1>"),
    ('<bpt id="1">&lt;b></bpt>a<ept id="1">&lt;/b></ept>', "<g1>a</g1>"),
    ('<bx id="1" rid="9"/>a<ex id="2" rid="9"/> <ph id="3">x<sub>y</sub></ph>', "<g1>a</g1> <x2/>"),
    ('<pc id="1">a</pc> <sc id="2"/>b<ec startRef="2"/><cp hex="0001"/>', "<g1>a</g1> <g2>b</g2><x3/>"),
    ('a <mrk mtype="protected">Acme</mrk>', "a <x1/>"),
    ('&lt;x1/&gt; <x id="1"/>', "<x1/> <x2/>"),
]


@pytest.mark.parametrize(("markup", "tokens"), TAGS)
def test_tags_come_back_as_the_file_spells_them(load, markup, tokens):
    job = load(xliff1(unit(markup)))
    assert job.segments[0].source == tokens
    assert job.update(job.segments[0], f"{tokens}!")
    assert f"<target{REVIEW}>{markup}!</target>" in saved(job).decode()


@pytest.mark.parametrize(
    "text",
    [
        *(
            "a b",
            "<g1>a</g1>",
            "<g1>a</g1><g2>b</g2><g2>b</g2>",
            "<g1>a<g2></g1>b</g2>",
            "</g1>a<g1><g2>b</g2>",
        ),
        *("<g1>a</g1><g2>b</g2><x3/>", "<g1>a</g1><g2>b</g2> %s", "<g1>a</g1><g2>b\x01</g2>", " "),
    ],
)
@pytest.mark.parametrize("target", [None, '<g id="1">A</g><g id="2">B</g>'])
def test_broken_tags_leave_the_segment_alone(load, text, target):
    before = xliff1(unit('<g id="1">a</g><g id="2">b</g>', target))
    job = load(before)
    assert not job.update(job.segments[0], text)
    assert saved(job).decode() == before


def test_tags_that_must_keep_their_order_do(load):
    job = load(xliff1(unit('<ph id="1" canReorder="firstNo"/>a<ph id="2" canReorder="no"/>')))
    assert not job.update(job.segments[0], "<x2/>A<x1/>")


def test_renumbered_tags_are_known_by_their_content(load):
    job = load(xliff1(unit('<ph id="1">A</ph> <ph id="2">B</ph>', '<ph id="1">B</ph> <ph id="2">A</ph>')))
    assert job.segments[0].target == "<x2/> <x1/>"


def test_a_reviewers_marks_survive_an_edit_and_stay_out_of_a_memory(load):
    target = '<mrk mtype="x-sdl-comment">Auf</mrk><!--c--> <mrk mtype="x-sdl-deleted">alt</mrk>machen'
    job = load(xliff1(unit('<mrk mtype="term">Open</mrk>', target)))
    assert list(read_pairs(job.path, ("en", "de"))) == [("Open", "Auf machen")]
    assert not job.update(job.segments[0], "Öffnen")
    assert job.update(job.segments[0], job.segments[0].target + "!")
    assert f"{target}!" in saved(job).decode()


def test_segments_that_differ_in_a_placeholder_each_get_their_own(load):
    job = load(xliff1(unit('By <x id="A"/>') + unit('By <x id="B"/>')))
    for segment in job.segments:
        job.update(segment, "Von <x1/>")
    assert [each[0].get("id") for each in etree.fromstring(saved(job)).iter("{*}target")] == ["A", "B"]


@pytest.mark.parametrize(
    ("declared", "codec", "start", "newline"),
    [
        ("UTF-8", "utf-8", "\ufeff", "\r\n"),
        ("UTF-16", "utf-16-le", "\ufeff", "\r\n"),
        ("UTF-16", "utf-16-be", "\ufeff", "\n"),
        ("ISO-8859-1", "latin-1", "", "\n"),
        ("Shift_JIS", "shift_jis", "", "\n"),
    ],
)
def test_encoding_and_line_ends_stay(load, declared, codec, start, newline):
    def encoded(*arguments):
        text = start + xliff1(unit(*arguments)).replace("UTF-8", declared).replace("\n", newline)
        return text.encode(codec, "xmlcharrefreplace")

    job = load(encoded("§ a\nB", "§"))
    assert job.segments[0].source == "§ a\nB"
    job.update(job.segments[0], "§ 😀\nB")
    assert saved(job) == encoded("§ a\nB", "§ 😀\nB", "", REVIEW)


def test_a_namespace_prefix_is_used_for_new_elements(load):
    job = load(
        '<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:1.2"><x:file><x:body><x:trans-unit id="1">'
        "<x:source>a</x:source></x:trans-unit></x:body></x:file></x:xliff>"
    )
    job.update(job.segments[0], "A")
    assert f"<x:target{REVIEW}>A</x:target>" in saved(job).decode()


def test_an_embedded_document_may_pass_ten_megabytes(load):
    job = load(xliff1(f"<note>{'A' * 11_000_000}</note>" + unit("a")))
    assert job.update(job.segments[0], "A") and len(saved(job)) > 11_000_000


def test_refusals_name_their_cause(load, monkeypatch):
    with pytest.raises(InputError, match="the job is en-US:de, not en:es"):
        load(xliff1(unit("a"))).expect(("en", "es"))
    with pytest.raises(InputError, match="several language pairs .en-US:de, en:fr"):
        load(
            xliff1(
                f'{unit("a")}</body></file><file source-language="en" target-language="fr"><body>{unit("a")}'
            )
        )
    with pytest.raises(InputError, match="not XLIFF: its root element is <tmx>"):
        load("<tmx/>")
    with pytest.raises(InputError, match="line 4, column .*depth"):
        load(xliff1(unit("<g>" * 3000 + "</g>" * 3000)))
    with pytest.raises(InputError, match="line 4: a unit stands inside another"):
        load(xliff1(unit(unit("a"))))
    monkeypatch.setattr(base_job, "MAX_SEGMENTS", 2)
    assert len(load(xliff1(unit("a") * 2)).segments) == 2
    with pytest.raises(InputError, match="at most 2 segments"):
        load(xliff1(unit("a") * 3))
    monkeypatch.setattr(base_job, "MAX_JOB_BYTES", 10)
    with pytest.raises(InputError, match="at most"):
        load(xliff1(""))


def test_jobs_are_known_by_name():
    assert all(map(is_job, ["a.xlf", "a.XLIFF", "a.docx.sdlxliff", "a.mqxliff", "a.po", "a.pot", "a.po.gz"]))
    assert not any(map(is_job, ["a.txt", "-", "po", "a.gz", "missing.xml"]))


WORDS = st.text(st.sampled_from("aä 😀<>&\"'\r\n\t];#\u2028\u0085"), max_size=8)


@given(st.sampled_from(TAGS), WORDS, WORDS, st.sampled_from([None, 75]))
def test_any_text_reads_back_as_it_was_written(load, tags, head, tail, score):
    text = f".{head}|{tags[1]}|{tail}."
    job = load(xliff1(unit(tags[0], None, ' xml:space="preserve"')))
    assert job.update(job.segments[0], text, score)
    assert load(saved(job), all_targets=True).segments[0].target == text


@given(st.data())
def test_a_damaged_job_is_refused_or_stays_well_formed(load, data):
    text = trados(SENTENCES.format(TAGS[2][0], ""), ' conf="Draft"', "")
    text = data.draw(
        st.sampled_from([text, xliff_2(f"<unit><segment><source>{TAGS[4][0]}</source></segment></unit>")])
    )
    pieces = text.replace("<", "\0<").replace(" ", "\0 ").split("\0")
    for _ in range(data.draw(st.integers(1, 3))):
        pieces[data.draw(st.integers(0, len(pieces) - 1))] = data.draw(
            st.sampled_from(["", "<target/>", *pieces])
        )
    try:
        job = load("".join(pieces))
    except InputError:
        return
    done = [each for each in job.segments if job.update(each, f"{each.target or each.source}!!", 70)]
    assert sum(each.target.endswith("!!") for each in load(saved(job), all_targets=True).segments) == len(
        done
    )
