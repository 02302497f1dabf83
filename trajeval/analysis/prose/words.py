"""Text as words, in any script."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import count

# Scripts that are written without spaces count by the character: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# `\w` leaves out combining marks, which would cut Hindi, Arabic and Hebrew words at each vowel.
_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
WORD = rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{_MARKS}])++"
_WORD = re.compile(WORD)
_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_ASCII_WORDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))


def word_set(words: str) -> frozenset[str]:
    """A table of words, written as one string."""
    return frozenset(words.split())


STOP_WORDS = word_set(
    """a about again all also am an and any are as at be because been being both but by can could d did do does doing
    each for from further had has have having he hence her here hers herself him himself his how i if in into is it its
    itself just let ll m may me might must my no nor not now of on once only onto or other our ours own per please re s
    shall she should since so some such t than that the their theirs them themselves then there therefore these they
    this those thus to too us ve very was we were what when where whether which while who whom whose why will with would
    you your yours 的 了 是 の は を に が"""
)

_IRREGULAR = {
    form: forms.split("/")[0]
    for forms in word_set(
        """become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
        child/children choose/chose/chosen come/came die/died/dying draw/drew/drawn drink/drank drive/drove/driven
        eat/ate/eaten fall/fell/fallen find/found fly/flew/flown foot/feet get/got/gotten give/gave/given
        go/goes/going/went/gone grow/grew/grown hold/held keep/kept know/knew/known lend/lent lose/lost make/made
        man/men mean/meant meet/met pay/paid person/people rise/rose/risen run/ran say/said see/seen sell/sold send/sent
        show/shown speak/spoke/spoken spend/spent take/took/taken teach/taught tell/told think/thought
        throw/threw/thrown tooth/teeth use/used/using win/won withdraw/withdrew/withdrawn woman/women
        write/wrote/written"""
    )
    for form in forms.split("/")[1:]
}


def tokenize(text: str) -> list[str]:
    """The words and digit runs of a text, in lower case. On ASCII these are rouge-score's tokens."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A lower-case English word without its inflection.

    Derivations stay apart, unlike in Porter's stemmer: "employer" is not "employee", nor "organ" "organic".
    """
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or not word.isalpha() or word in ("before", "during", "above"):
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        root = word.removesuffix(ending)
        if root != word and len(root) >= 3 and not word.endswith("eed") and any(vowel in root for vowel in "aeiouy"):
            if _is_short_syllable(root):
                return root + "e"
            word = root[:-1] if root[-1] == root[-2] and root[-1] not in "lsfz" and len(root) > 3 else root
            break
    if word.endswith("ell") and len(word) > 5:
        return word[:-1]
    # The silent e is all that tells "plane" from "plan".
    return word[:-1] if word.endswith("e") and len(word) > 3 and not _is_short_syllable(word[:-1]) else word


_is_short_syllable = re.compile(r"[^aeiouy]*[aeiouy][^aeiouwxy]").fullmatch


def content_words(text: str) -> frozenset[str]:
    """The stems of the words that carry a text's meaning."""
    return frozenset(map(stem, set(tokenize(text)) - STOP_WORDS))


def phrase_pattern(phrase: str) -> str:
    """A pattern for the phrase as written, with any white space between its words."""
    return r"\s+".join(map(re.escape, phrase.split()))


def numbering() -> Callable[[str], int]:
    """Gives each new word the next integer. rapidfuzz compares words by hash, so two could pass for one."""
    return defaultdict[str, int](count().__next__).__getitem__


def fold_accents(text: str) -> str:
    """Latin letters without their accents, so that "Zürich" equals "Zurich"."""
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
