"""What the header of a table says about each column: its role, its language, or both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fairseq_ape.errors import InputError
from fairseq_ape.formats.language_names import BRACKETS, language_called
from fairseq_ape.text.languages import same_language, subtags

# Case, punctuation and the words in _FILLER do not count. Of the details, an earlier name wins.
ROLES = {
    "source": ("src", "source", "original", "msgid"),
    "MT": ("mt", "rawmt", "mtoutput", "machinetranslation", "hyp", "hypothesis"),
    "post-edit": ("pe", "postedit", "postedited", "posteditedmt", "postedition", "postediting"),
    "target": ("target", "tgt", "trg", "translation", "msgstr"),
}
DETAILS = {
    "context": ("context", "msgctxt", "resname", "key", "stringid"),
    "date": ("changedate", "modified", "lastmodified", "updated", "date", "creationdate", "created"),
    "fuzzy": ("fuzzy",),
}

_ROLE_OF = {name: role for role, names in ROLES.items() for name in names}
_FILLER = re.compile(r"(?<!con)text|segment|sentence|[\W_]")
_MAX_NAME = 80  # characters


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    heading: str
    name: str  # as ROLES and DETAILS spell it
    role: str | None
    lang: str | None


def name_columns(headings: Sequence[str], wanted: tuple[str, ...] = ()) -> list[Column]:
    """Read headings such as `Source text`, `Raw MT (de)`, `target_es`, `en-US` and `Spanish (Mexico)`.

    A language's name may be in English or in one of the `wanted` languages.
    """
    return [
        Column(index, heading, _plain(BRACKETS.sub("", heading)), *_role_and_language(heading, wanted))
        for index, heading in enumerate(map(str.strip, headings))
        if 0 < len(heading) <= _MAX_NAME
    ]


def triplet_columns(columns: Sequence[Column]) -> dict[str, Column] | None:
    """The source, the MT and the post-edit. A target is whichever of the last two has no other column."""
    source, mt, post_edit, target = (_with_role(columns, role) for role in ROLES)
    found = {"source": source, "MT": mt or (post_edit and target), "post-edit": post_edit or (mt and target)}
    return _only_ones(found) if all(found.values()) else None


def entry_columns(columns: Sequence[Column], langs: tuple[str, str]) -> dict[str, Column] | None:
    """The columns of a memory's entries. A stated language outranks a role, so a table may run backwards."""
    mts = _with_role(columns, "MT")
    if _with_role(columns, "post-edit"):  # Beside a post-edit, a target is the MT.
        mts = mts or _with_role(columns, "target")
        texts = [column for column in columns if column.role not in ("MT", "target")]
    else:
        texts = [column for column in columns if column.role != "MT"]
    sources = _in_language(texts, langs[0]) or _unstated(texts, "source")
    others = [column for column in texts if column not in sources]
    targets = _in_language(others, langs[1]) or _unstated(others, "post-edit", "target")
    if not (sources and targets):
        return None
    found = _only_ones({"source": sources, "target": targets})
    mts = _in_language(mts, langs[1]) or [column for column in mts if not column.lang]
    if len(mts) == 1 and found["target"].role != "source":  # Of several engines, any may have been edited.
        found["MT"] = mts[0]
    for detail, names in DETAILS.items():
        named = [column for column in columns if column.name in names]
        if named:
            found[detail] = min(named, key=lambda column: names.index(column.name))
    return found


def _role_and_language(heading: str, wanted: tuple[str, ...]) -> tuple[str | None, str | None]:
    if heading.lower() == "mt" and any(same_language("mt", code) for code in wanted):
        return None, "mt"
    if role := _ROLE_OF.get(_plain(BRACKETS.sub("", heading))):
        stated = (language_called(bracket, wanted) for bracket in BRACKETS.findall(heading))
        return role, next(filter(None, stated), None)
    if lang := language_called(heading, wanted):
        return None, lang
    for gap in re.finditer(r"[\s_:-]+", heading):  # `source_en`, `English source` or `en_text`
        halves = heading[: gap.start()], heading[gap.end() :]
        for word, rest in (halves, halves[::-1]):
            role = _ROLE_OF.get(_plain(word))
            if (role or not _plain(word)) and (lang := language_called(rest.strip("()[]"), wanted)):
                return role, lang
    return None, None


def _plain(heading: str) -> str:
    return _FILLER.sub("", heading.lower())


def _with_role(columns: Sequence[Column], role: str) -> list[Column]:
    return [column for column in columns if column.role == role]


def _unstated(columns: Sequence[Column], *roles: str) -> list[Column]:
    return [column for column in columns if column.role in roles and not column.lang]


def _in_language(columns: Sequence[Column], lang: str) -> list[Column]:
    """The columns in a language. An exact code wins."""
    matching = [column for column in columns if column.lang and same_language(column.lang, lang)]
    return [column for column in matching if subtags(column.lang or "") == subtags(lang)] or matching


def _only_ones(found: dict[str, list[Column]]) -> dict[str, Column]:
    for role, rivals in found.items():
        if len(rivals) > 1:
            headings = " and ".join(repr(column.heading) for column in rivals)
            raise InputError(f"the columns {headings} could each be the {role}. Rename one")
    return {role: rivals[0] for role, rivals in found.items()}
