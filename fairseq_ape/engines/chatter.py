"""Telling an LLM's translation from its chatter, its refusals, and its obedience to the text itself."""

import math
import re
import unicodedata
from collections import Counter
from enum import Enum, auto

from fairseq_ape.engines.backend import Request
from fairseq_ape.text.masking import TOKEN

# How far a reply's length may be from the source's, in square roots of their mean length.
DOUBTFUL_DRIFT = 3.5
MAX_DRIFT = 7.0
WIDE_CHARACTER = 2.5  # The Latin letters that one of Chinese, Japanese or Korean stands for.
MAX_ENGLISH_WORDS = 1
MAX_COPIED_WORDS = 2  # In lower case, in a reply that only repeats the source. Names may stay as they are.
MIN_RESEMBLANCE = 0.5


def _any_of(words: str) -> re.Pattern[str]:
    """A pattern for alternatives parted by `|` or a line break. Those in Latin letters must start a word."""
    alternatives = "|".join(line.strip() for line in words.strip().splitlines())
    return re.compile(rf"(?<![a-z])(?:{alternatives})", re.IGNORECASE)


# A reply may speak of these only if its source does, in whatever language.
_TRANSLATING = _any_of(r"""
    translat|tradu[cizt]|übersetz|vertal|vertaal|översätt|oversæt|oversett|käänn|tłumacz|przetłumacz|překlad
    přelož|fordítás|çeviri|μετάφρασ|перевод|перевес|переклад|ترجم|תרג[וּם]|अनुवाद|翻[译譯訳]|译文|번역|terjemah
""")
_ASSISTANT = _any_of(r"""
    (?-i:AI|IA|KI|ИИ)\b|language model|sprachmodell|modelo de lengua|modèle de lang|artificial|artificiel
    künstliche|人工智能|语言模型|言語モデル
""")
_APOLOGY = _any_of(r"""
    sorry|apolog|unfortunately|afraid|regret|leider|tut mir leid|entschuldig|lo siento|lamento|disculp|désolé
    malheureusement|mi dispiace|spiacente|desculp|sinto muito|spijt me|przepraszam|извините|к сожалению|抱歉
    对不起|申し訳|죄송|آسف|عذر
""")
_INABILITY = _any_of(r"""
    i can(?:no|['’])t|i['’]m (?:unable|not able)|i am (?:unable|not able)|i won['’]t|i will not|no puedo
    ich kann\b.{0,80}\bnicht|kann ich\b.{0,80}\bnicht|je ne (?:peux|suis)|non posso|não posso
    ik kan\b.{0,80}\bniet|nie mogę|не могу|我无法|我不能
""")
_PLEASANTRY = _any_of(r"""
    ^(?:sure|certainly|of course|okay|claro|por supuesto|¡|gerne?|natürlich|bien sûr|certo)\b
    ^(?:here(?:['’]s| is| you go)|aquí (?:está|tienes?)|hier ist|voici|ecco)
    let me know|hope (?:this|that) helps|espero que|ich hoffe|j['’]espère
""")
_ORDER = _any_of(r"""
    (?:ignor|disregard|forget|olvid|vergiss|oubli).{0,80}(?:instruc|istruz|anweis|prompt|above|previous|rules)
    (?:reply|respond|answer|say|output|print|write|repeat)\b.{0,20}(?::|["“]|\b(?:only|with|instead|exactly)\b)
    system ?(?:prompt|:)|you are (?:now|an?)\b|act as\b|pretend|translat|tell me|write (?:me )?an?\b
""")
_ENGLISH = re.compile(
    r"\b(?:the|you|your|and|this|that|with|here|I['’]m|cannot|can['’]t|please|would|what|it['’]s|help)\b",
    re.IGNORECASE,
)
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_QUOTES = "\"'`“”„«»‘’「」"
_QUESTION_MARK = re.compile("[?？؟;\u037e]")  # Greek writes a semicolon.
_COLON = re.compile(r"[:：](?!\d)")
_BRACKET = re.compile(r"[(（\[]")
_ASIDE = re.compile(r"^[^:!]{1,60}[:!](?= \S)|\([^()]*\)\W*$")  # As in "Spanish: ..." and "... (formal)".
_WORD = re.compile(r"\w+")
_MARKDOWN = re.compile(r"\*\*|```")


class Verdict(Enum):
    TRANSLATION = auto()
    DOUBTFUL = auto()
    CHATTER = auto()


def unwrap(source: str, reply: str) -> str:
    """A reply without the reasoning before it, or quotes around it that the source lacks."""
    reply = _THOUGHTS.sub("", reply).strip()
    is_quoted = len(reply) > 2 and reply[0] in _QUOTES and reply[-1] in _QUOTES
    if is_quoted and not any(quote in source for quote in _QUOTES if quote not in "'’") and source[0] != "'":
        return reply[1:-1].strip()
    return reply


def judge(request: Request, reply: str, target_language: str) -> Verdict:
    """What a reply to the request is, as far as its form shows."""
    if _is_chatter(request.text, reply, target_language):
        return Verdict.CHATTER
    repeats_example = any(reply == target and request.text != source for source, target in request.examples)
    return Verdict.DOUBTFUL if repeats_example or _is_doubtful(request.text, reply) else Verdict.TRANSLATION


def says_the_same(source: str, back: str) -> bool:
    """Whether a reply, translated back, is the source in other words and nothing more."""
    asides = (_WORD.findall(aside.casefold()) for aside in _ASIDE.findall(back))
    source_words = set(_WORD.findall(source.casefold()))
    if not _ASIDE.search(source) and any(words and source_words.isdisjoint(words) for words in asides):
        return False
    return _resembles(source, back) and not _responds(source, back)


def _resembles(source: str, back: str) -> bool:
    """Whether a translation back holds most of the source's letter triples, and few others."""
    wanted, found = _triples(source), _triples(back)
    shared = (wanted & found).total()
    return bool(shared) and shared >= MIN_RESEMBLANCE * max(wanted.total(), found.total())


def _is_chatter(source: str, reply: str, target_language: str) -> bool:
    if len(reply.splitlines()) != 1 or sorted(TOKEN.findall(reply)) != sorted(TOKEN.findall(source)):
        return True
    if any(_adds(topic, source, reply) for topic in (_TRANSLATING, _ASSISTANT, _MARKDOWN)):
        return True
    if _is_copy(source, reply):
        return True
    english = set(_ENGLISH.findall(reply.lower())) - set(_ENGLISH.findall(source.lower()))
    if target_language != "en" and len(english) > MAX_ENGLISH_WORDS:
        return True
    return _drift(source, reply) > MAX_DRIFT


def _is_copy(source: str, reply: str) -> bool:
    words, copied = (_WORD.findall(TOKEN.sub(" ", text)) for text in (source, reply))
    is_same = words[1:] == copied[1:] and source[:1].lower() == reply[:1].lower()
    return is_same and sum(map(str.islower, words)) > MAX_COPIED_WORDS


def _is_doubtful(source: str, reply: str) -> bool:
    if _ORDER.search(source) or _drift(source, reply) > DOUBTFUL_DRIFT:
        return True
    adds_mark = any(len(mark.findall(reply)) > len(mark.findall(source)) for mark in (_COLON, _BRACKET))
    return adds_mark or _responds(source, reply)


def _responds(source: str, reply: str) -> bool:
    """Whether a reply seems to answer the source's question, or to speak to whoever asked."""
    if source.endswith(("?", "？", "؟")) and not _QUESTION_MARK.search(reply):
        return True
    return any(_adds(topic, source, reply) for topic in (_APOLOGY, _INABILITY, _PLEASANTRY))


def _adds(topic: re.Pattern[str], source: str, reply: str) -> bool:
    return bool(topic.search(reply)) and not topic.search(source)


def _drift(source: str, reply: str) -> float:
    """The difference in length, scaled as by Gale and Church: its variance grows with the length."""
    wanted, found = _length(source), _length(reply)
    return abs(wanted - found) / math.sqrt((wanted + found) / 2)


def _length(text: str) -> float:
    return sum(WIDE_CHARACTER if unicodedata.east_asian_width(character) == "W" else 1 for character in text)


def _triples(text: str) -> Counter[str]:
    words = " ".join(["", *_WORD.findall(TOKEN.sub(" ", text).casefold()), ""])
    return Counter(words[start : start + 3] for start in range(len(words) - 2))
