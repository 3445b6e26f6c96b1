"""Writing systems that put no spaces between words. Their text is compared character by character."""

import regex

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"

UNSPACED = regex.compile(rf"[{_SCRIPTS}]\p{{M}}*")  # One character, with its marks.
SPACED_WORD = rf"[^\W{_SCRIPTS}]+"  # A pattern for a run of letters and digits of any other script.
