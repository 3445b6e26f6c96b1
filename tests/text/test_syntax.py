import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.text.scanner import scan, scan_with_names
from fairseq_ape.text.syntax import same_markup, survives
from fairseq_ape.text.syntax_rules import DIALECTS, RULES, START


def spans_of(text, dialect=None):
    return [span.text for span in scan(text, dialect)]


@pytest.mark.parametrize(
    "span",
    [
        *(
            "%s",
            "%1$s",
            "%(name)s",
            "%-10.3f",
            "%.*s",
            "%08lx",
            "%lld",
            "%@",
            "%%",
            "%qs",
            "%q+D",
            "%1",
            "%L1",
        ),
        *(
            "%PRODUCTNAME",
            "%PATH%",
            "{}",
            "{0}",
            "{count}",
            "{0:>8.2f}",
            "{{ user.name }}",
            "${x}",
            "%{title}",
        ),
        *("$(ARG1)", "$file$", "$1", "<b>", "</b>", "<br />", '<a href="x y">', "<g1>", "<x12/>", "&amp;"),
        *("https://example.org/a?b=1#c", "www.example.org", "me@example.org"),
        *("%<name>s", "%'d", "%<PRIu64>", "~a", "%#@files@", ":name", "%name%", "{ -brand }", "$t(key)"),
        *("[X33X]", "{1>", "<1}", "[url=https://a.org]", "<0>", "{n, number, integer}", "<%= name %>"),
        *("`make clean`", "``a = `b` ``", ":py:func:`open`", "&brandName;", "%<static%>"),
        *("<code>make <b>clean</b></code>", '<span translate="no">Red <b>Car</b></span>'),
    ],
)
def test_a_span_is_found_whole(span):
    assert spans_of(f"Siehe ({span}).") == [span]


@pytest.mark.parametrize(
    "prose",
    [
        "50% der Fälle",
        "50 % der Fälle, 5%ige Lösung, die 10%-Marke",
        "if a <b and c> d",
        "costs $25 or $1.50",
        "R&D; { a, b } a@@ b",
        "Note: about ~5 km, `GNU' style",
    ],
)
def test_prose_holds_no_syntax(prose):
    assert spans_of(prose) == []


@pytest.mark.parametrize(
    ("dialect", "text", "spans"),
    [
        ("c", "is % d now", ["% d"]),
        ("python", "%(first name)s is 100%% done", ["%(first name)s", "%%"]),
        ("python-brace", "{{a}} {a b}", ["{{", "}}", "{a b}"]),
        ("lisp", "~:d file~:p~%", ["~:d", "~:p", "~%"]),
        ("qt", "%1custom%2", ["%1", "%2"]),
        ("boost", "%1%th", ["%1%"]),
        ("go", "%[2]d items", ["%[2]d"]),
    ],
)
def test_a_format_flag_says_which_syntax_holds(dialect, text, spans):
    assert spans_of(text, dialect) == spans != spans_of(text)


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        ("Open %1$s", "Öffne %1$s", "Öffne"),
        ("{count} files", "{count} Dateien", "{Anzahl} Dateien"),
        ("Open %s", "Öffne %s", "Öffne %s %s"),
        ("Open it", "Öffne es", "Öffne <b>es</b>"),
        ("<b>a <i>b</i></b>", "<b>a <i>b</i></b>", "<b>a <i>b</b></i>"),
        ("<g1>a</g1>", "<g1>a</g1>", "</g1>a<g1>"),
        ("%s has %d", "%s hat %d", "%d hat %s"),
        ("See https://a.org/x.", "Siehe https://a.org/x.", "Siehe https://a.org/y."),
        ("Add 1.5 ml", "1.5 ml zugeben", "15 ml zugeben"),
        ("Wait 30 s", "30 s warten", "3 s warten"),
        ("a\nb", "a\nb", "a b"),
    ],
)
def test_damage_is_refused(source, before, after):
    assert not survives(source, before, after)


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        ("Add 1.5 ml", "1.5 ml zugeben", "1,5 ml zugeben"),
        ("1,000.5 m", "1,000.5 m", "1.000,5 m"),
        ("10,000 rows", "10,000 Zeilen", "10 000 Zeilen"),
        ("600 000 de tarani", "600 000 farmers", "600,000 farmers"),
        ("on 2 May", "am 2 Mai", "am 02. Mai"),
        ("Step 3", "Schritt 3 3", "Schritt 3"),
        ("Step 3", "Schritt 8", "Schritt 3"),
        ("Open %s", "Öffne", "Öffne %s"),
        ("Open %s", "%s Öffne %s", "Öffne %s"),
        ("%s has %d", "%d hat %s", "%s hat %d"),
        ("%1$s has %2$d", "%1$s hat %2$d", "%2$d hat %1$s"),
        ("<b>a</b> <i>b</i><br>", "<b>a</b> <i>b</i><br>", "<i>b<br></i> <b>a</b>"),
    ],
)
def test_a_translators_fixes_are_allowed(source, before, after):
    assert survives(source, before, after)


@pytest.mark.parametrize(
    ("source", "translation", "same"),
    [
        ("%s has %d", "%2$d tiene %1$s", True),
        ("%s has %d", "%d tiene %s", False),
        ("%s and %s", "%s", False),
        ("-o <file>", "-o <fichero>", True),
        ("<b>Open</b>", "Abrir", False),
        ("a<br>b", "a b", False),
        ("Open", "Abrir {name}", False),
    ],
)
def test_a_new_translation_needs_the_sources_markup(source, translation, same):
    assert same_markup(source, translation) is same


TEXT = st.lists(st.sampled_from([*"%{}<>/$ 1.,sdb\n&;@=", "<b>", "</b>", "%s", "http://"])).map("".join)


@given(TEXT, TEXT)
def test_no_edit_is_no_damage(source, before):
    assert survives(source, before, before)
    assert same_markup(source, source)


@pytest.mark.parametrize(
    "unit",
    ["<a ", "<a =", "%0", "%(", "{", "a", "a.", "a@", "1.", "http://.", "$a", "&a", "<code>", "`a ", "a_"],
)
def test_a_hostile_line_is_searched_to_its_end(unit):
    # With quadratic backtracking this would run for many minutes.
    assert scan_with_names(f'<a {unit * 50_000} "%s')[-1].text == "%s"


@pytest.mark.parametrize("corpus", ["en-de-smt", "de-en-smt", "en-de-nmt", "mlqe-en-de", "mlqe-ro-en"])
def test_real_post_edits_are_rarely_refused(real_data, corpus):
    rows = list(read_parallel(*(real_data / "ape" / corpus / f"dev.{side}" for side in ("src", "mt", "pe"))))
    assert sum(not survives(*row) for row in rows) <= len(rows) / 100


@given(st.lists(st.sampled_from([*"<>%{}$@&`#[]():~/.-+ ab1sd\\", "http://", "www.", "mailto:", "X", "x.y"])))
def test_no_rule_starts_where_the_scanner_does_not_look(pieces):
    text = "".join(pieces)
    for pattern in (*(rule.pattern for rule in RULES), *DIALECTS.values()):
        assert re.findall(f"{START}(?:{pattern})", text) == re.findall(pattern, text)
