"""Each syntax that a program reads inside a translatable string, as a row of data.

Every repeat that could backtrack is bounded or ends at the next possible match, so search time is linear.
No pattern has a capturing group, so each can be embedded in another. Of two rows that match, the first wins.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    """`kind` is tag, link (either end of a reST link), placeholder, code, address, entity or mark."""

    kind: str
    pattern: str


def _element(name: str) -> str:
    return rf"<{name}(?:\s[^<>]*)?>(?:[^<]|<(?!/?{name}\b))*</{name}>"


# An attribute needs its `=`, or "a <b and c> d" would hold a tag.
_ATTRIBUTES = r"""\s[^<>=]*=(?:[^<>"]|"[^<"]*")*"""
_FLAG_ATTRIBUTES = r"(?:\s(?:checked|controls|disabled|hidden|open|required|selected))*"
TAG = rf"</?[A-Za-z][\w:.-]{{0,63}}(?:{_ATTRIBUTES}|{_FLAG_ATTRIBUTES}\s?/?)>"
URL = r"(?:(?:https?|ftp|file)://|\bwww\.|\bmailto:)[^\s<>\"`]*[^\s<>\".,;:!?)\]'`»”“]"
EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
ENTITY = r"&(?:[A-Za-z][A-Za-z\d.]{1,31}|#\d{1,7}|#x[\dA-Fa-f]{1,6});"

# C's conversions, with Python's names, and GCC's and binutils' extensions (%qs, %q+D, %wu, %pB).
_ARGUMENT = r"%(?:\d{1,2}\$|\(\w{1,64}\))?"
_WIDTH = r"(?:\d{1,4}|\*(?:\d{1,2}\$)?)?(?:\.(?:\d{1,4}|\*(?:\d{1,2}\$)?))?"
_CONVERSION = r"(?:<PRI\w{2,12}>|p[ABT]|(?:hh|ll|[hlLjztw])[diouxXfeEgGcs]|[A-Za-z@])"
PRINTF = rf"{_ARGUMENT}(?:q(?=[+#A-Za-z])|'(?=[\d.hljz]{{0,8}}[diuf<]))?[-+#]{{0,3}}{_WIDTH}{_CONVERSION}"
_PERCENT_IN_PROSE = r"(?<=\d)%-?[^\W\d]{2}"  # 50%ig, 50%-Marke

_ROLE = r":(?:[a-z]{1,12}:)?[a-z][\w-]{0,23}:"
_TITLE_FOLLOWS = r"(?=[^`<>\s][^`<>]{0,200}<[^`<>]{1,300}>`)"

RULES = (
    Rule("code", r"<!--(?:[^<-]|<(?!!--)|-(?!->))*-->|<![Dd][Oo][Cc][^<>]*>|<\?[^<>]*\?>|<%[^<>]*%>"),
    *(Rule("code", _element(name)) for name in ("script", "style", "pre", "code", "samp", "kbd")),
    Rule("link", rf"(?:{_ROLE}|(?<![\w`>]))`{_TITLE_FOLLOWS}|<[^`<>]{{1,300}}>`(?!`)_{{0,2}}"),
    Rule("tag", TAG),
    Rule("tag", r"</\d{1,3}>|<\d{1,3}/?>"),  # react-i18next
    Rule("tag", r"\{[\dbiu^_]{1,4}>|<[\dbiu^_]{1,4}\}"),  # Phrase
    Rule("tag", r"\[(?:/?(?:[biu]|url|color|center)|(?:url|color)=[^][\s]{1,300})\]"),  # BBCode
    Rule("code", r"```(?:[^`]|`(?!``))*```"),
    Rule("code", r"``[^`](?:[^`]|`(?!`))*``"),
    Rule("code", rf"{_ROLE}`[^`]+`"),
    Rule("code", r"(?<![\w`])`[^`\s][^`\n]*(?<!\s)`(?:__?)?(?![\w%`])"),  # But not `GNU' `quotes'.
    Rule("code", r"%<[^%]{1,80}%>"),  # GCC
    Rule("address", URL),
    Rule("address", EMAIL),
    Rule("address", r"(?<=\])\([\w./#-]{0,200}[./#][\w./#-]{1,200}\)"),  # Markdown
    Rule("entity", ENTITY),
    Rule("placeholder", r"%<\w{1,64}>[-+#\d.]{0,8}[sdfi](?![A-Za-z])"),  # Ruby
    Rule("placeholder", r"%(?:\d{1,2}\$)?#@\w{1,64}@"),  # Apple's plural variables
    Rule("placeholder", r"%[A-Z][A-Z_]{2,63}\d?(?:%(?!\w))?"),  # %PRODUCTNAME, %PATH%
    Rule("placeholder", r"(?<![\w%])%(?![sd]_?%|l{1,2}[dux]%)[a-z]\w{1,63}%(?![\w%<>])"),  # Symfony
    Rule("placeholder", r"%L[1-9]\d?"),  # Qt
    Rule("placeholder", rf"(?!{_PERCENT_IN_PROSE}){PRINTF}"),
    Rule("placeholder", r"%[1-9]\d?"),  # Qt
    Rule("mark", r"%[%<>]"),
    Rule("placeholder", r"\{\{\{?[^{}\n]{1,120}\}\}\}?|\{%[^{}\n]{1,200}%\}"),  # Mustache, Jinja
    Rule("placeholder", r"[$%#]?\{[\w.\[\]]{0,64}(?:![rsa])?(?:[:,][^\s{}]{1,32})?\}"),
    Rule("placeholder", r"\{ ?\w{1,64}, ?(?:number|date|time|spellout|ordinal|duration)\b[^{}]{0,64}\}"),
    Rule("placeholder", r"\{ ?(?:[-$][A-Za-z][\w.-]{0,63}|[\w-]{1,64}\([^{}]{0,120}\)) ?\}"),  # Fluent
    Rule("placeholder", r"\$t\([^()]{1,200}\)"),  # i18next
    Rule("placeholder", r"\$(?:\(\w{1,64}\)|[A-Za-z_]\w{0,63}\$?|[1-9](?![.,]?\d))"),
    Rule("placeholder", r"(?<![^\s(\"'“«„¿¡]):[A-Za-z][a-z_]{1,31}(?![\w:`])"),  # Laravel
    Rule("placeholder", r"\[X\d{1,6}X\]"),  # Transifex, Crowdin
    Rule("placeholder", r"(?<![\w~])~[as](?![\w/])"),  # Lisp
    Rule("mark", r"(?<![^\s(])#(?![\w#])"),  # The number in an ICU plural.
)

# Where any rule can start: at a mark, or at an address. Testing this first saves trying each at every letter.
START = r"(?=[^\w\s.+-]|[hfmw](?:ttps?:|tp:|ile:|ailto:|ww\.)|(?<![\w.+-])[\w.+-]{1,64}@)"

# What a program's user types. A memory matches these as words, but an engine would translate their parts.
_PART = r"[A-Za-z\d_-]{1,64}"
_AFTER_GAP = r"""(?<![^\s\0(\[|/,="'`“«„])"""
NAMES = (
    rf"\b[A-Z]:\\(?:[\w .-]{{1,64}}\\){{0,16}}(?:{_PART}(?:\.{_PART})?)?",  # C:\Program Files\x
    rf"{_AFTER_GAP}(?:~|\.\.?)?(?:/\.?[A-Za-z](?:\.?[A-Za-z\d_-]){{1,63}}){{1,16}}/?",  # /usr/share
    rf"{_AFTER_GAP}(?:--[A-Za-z]{_PART}|-[A-Za-z]{{1,32}}(?:-{_PART}|(?==)))(?:={_PART})?",  # --color=never
    rf"{_AFTER_GAP}-[A-Za-z]\b",
    rf"{_AFTER_GAP}@[A-Za-z]{_PART}",
    r"\\[nrt]",  # As Android writes a line break.
    rf"(?<![A-Za-z\d_./-])\.?(?=[A-Za-z_])(?:"
    rf"(?:{_PART}[./]){{0,8}}{_PART}\(\)"  # open()
    rf"|[A-Za-z_]{_PART}(?:[./]{_PART}){{0,8}}\.[a-z][A-Za-z\d_]{{0,63}}"  # notes.txt, os.path.join
    r"|_{0,2}[A-Za-z\d]{1,64}(?:_{1,2}[A-Za-z\d]{1,64}){1,16}_{0,2}|__[a-z]{1,32}__"  # max_size
    r")(?![A-Za-z\dÀ-ɏ])",
)

_ANY_PRINTF = rf"%%|{_ARGUMENT}[-+#'0 ]{{0,5}}{_WIDTH}{_CONVERSION}"
_C = rf"{_ANY_PRINTF}|%"
_BRACES = r"\{\{|\}\}|\{[^{}]{0,120}(?:\{\w{0,64}\}[^{}]{0,16})?\}|[{}]"
_LISP = r"~(?:[-+]?\d{1,4}|'.|[vV#,]){0,12}[:@]{0,2}[\s\S]?"

# What a PO format flag reveals. In a format string even a stray `%` or brace is syntax.
DIALECTS = {
    **dict.fromkeys(("c", "objc", "awk", "elisp", "librep", "lua", "tcl", "d", "modula2", "ocaml"), _C),
    **dict.fromkeys(("javascript", "object-pascal"), rf"%\d{{1,2}}:[a-z]|{_C}"),
    "python": rf"%\([^()]{{1,64}}\)[-+#0 ]{{0,5}}{_WIDTH}[A-Za-z]|{_C}",
    "php": rf"{_ARGUMENT}-?'.{_WIDTH}[A-Za-z]|{_C}",
    "perl": rf"%\*?v\d{{0,4}}[a-z]|{_C}",
    "go": rf"%[-+#0 ]{{0,5}}{_WIDTH}\[\d{{1,2}}\][A-Za-z]|{_C}",
    "java-printf": rf"{_ARGUMENT}[-+#0 ,(<]{{0,5}}{_WIDTH}[tT]?[A-Za-z%]|%",
    "ruby": rf"%[-+#0 ]{{0,5}}{_WIDTH}(?:<\w{{1,64}}>[-+#0 ]{{0,5}}{_WIDTH}[A-Za-z]|\{{\w{{1,64}}\}})|{_C}",
    "boost": rf"%\d{{1,2}}%|%\|[^|]{{1,16}}\||{_C}",
    **dict.fromkeys(("python-brace", "csharp", "c++", "rust"), _BRACES),
    "java": r"''|'[{}][^']{0,120}'|'|\{\d{1,4}(?:,[^{}]{1,64})?\}|[{}]",
    "perl-brace": r"\{[A-Za-z_]\w{0,63}\}",
    **dict.fromkeys(("scheme", "lisp"), _LISP),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit", "smalltalk", "ycp"), r"%L?(?:[1-9]\d?|n)"),
    "sh": r"\$(?:[A-Za-z_]\w{0,63}|\{\w{1,64}\})",
}

# A pattern for any one protected span, for a tokeniser.
LITERAL = f"{START}(?:{'|'.join(rule.pattern for rule in RULES)})"
