"""Reading a text as a sequence of terms: the facts that can be checked, and the words between them."""

import re
import unicodedata
from functools import lru_cache

from trajeval.analysis.prose.moments import DATE, TIME, read_date, read_time
from trajeval.analysis.prose.numbers import Number, find_numbers
from trajeval.analysis.prose.quantities import with_units
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import ARTICLES, END, VALUES, Kind, Term, is_participle, sentences, term_at
from trajeval.analysis.prose.words import STOP_WORDS, WORD, word_set

_COMPARISONS = {
    phrase: symbol
    for symbol, phrases in {
        ">=": "≥,\\geq,\\ge,at least,no less than,no fewer than,greater than or equal to",
        "<=": "≤,\\leq,\\le,at most,no more than,no greater than,less than or equal to",
        "!=": "≠,\\neq,\\ne",
        ">": "\\gt,greater than,more than,exceeds",
        "<": "\\lt,less than,fewer than",
        "=": "==,equals,equal to",
    }.items()
    for phrase in [symbol, *phrases.split(",")]
}
_SYMBOLS = {"×": "*", "·": "*", "\\times": "*", "\\cdot": "*", "÷": "/", "\\div": "/", "−": "-", "**": "^", "→": "->"}
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "per": "/"}
_NEGATIONS = word_set(
    """not no never none neither nor nothing nobody nowhere without non nicht kein keine keinen keinem keiner nie pas
    jamais não nunca niet geen inte ikke değil tidak не нет 不 没 未 不要 没有 ない ません 않 नहीं لا"""
)
_FILLERS = word_set(
    """a an the am is are was were be been do does did so therefore thus hence then please kindly that located situated
    ne 已经 了"""
)
_SUBJECT_FORMS = {"has": "have", "me": "i", "us": "we", "him": "he", "them": "they"}
_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_SHORT_WEEKDAYS = word_set("Mon Tue Tues Wed Thu Thur Thurs Fri")
_SEQUELS = word_set("so therefore thus hence then")
_OPENERS = word_set("now next there finally first firstly lastly also")
_CONTRACTIONS = {"ll": "will", "re": "are", "ve": "have", "m": "am", "d": "would", "ca": "can", "wo": "will"}
# Phrases that are read as these words.
_IDIOMS = {
    "unable to": "can not",
    "not able to": "can not",
    "able to": "can",
    "cannot": "can not",
    "make sure": "check",
    "ensure": "check",
    "in order to": "to",
    "prior to": "before",
    "as well as": "and",
    "work out": "calculate",
    "switch on": "turn on",
    "switch off": "turn off",
    "shut off": "turn off",
    "comes to": "is",
    "amounts to": "is",
    "goes up": "rises",
    "went up": "rose",
    "went down": "fell",
    "goes down": "falls",
    "type in": "enter",
    "click on": "click",
    "tap on": "click",
}
# Notes drop the article before these, so a capital at the start of a sentence does not make them names.
_COMMON_NOUNS = word_set(
    """account agent amount answer area balance buyer caller client cost customer data delivery distance doctor error
    everyone everything guest invoice issue item meeting member message money order output package parcel passenger
    patient payment power price problem profit refund report request result revenue shipment someone something speed
    sum task therapy ticket time total treatment user value work"""
)
_AFTER_A_NAME = word_set("is was has had will can does did and said says tells lies lives owns holds gets got gave won")
# German gives every noun a capital.
_GERMAN = word_set("das dem ein eine einen einem einer ich wir sie ist und bitte für wird")
_BEFORE_A_GERMAN_NAME = word_set("ist war in nach von aus bei an heißt Herr Frau Hallo")

_EXACT = re.compile(
    rf"""(?:(?<![A-Za-z])|(?<=\dT))(?=[A-Za-z\d(])(?:(?P<date>{DATE}) | (?P<time>{TIME})
    | (?<![\w.+-])(?<!\d,)(?:(?P<phone>(?:\(\d{{3}}\)[ ]?|\d{{3}}[-. ])\d{{3}}[-.]\d{{4}}\b)
    | (?P<continental>[1-9]\d{{0,2}}(?:\.\d{{3}}){{1,4}}(?:,\d++|(?=[ ]?(?:€|(?i:eur))))
      | \d++,\d\d?(?=[ ]?(?:[€%°]|(?i:[kmc]?[glm]|kilos?|eur|euros?)\b))
      | [1-9]\d{{0,2}}(?:[ \xa0](?:\d00|\d{{3}}(?=[ ]?(?:€|eur)))){{1,4}}(?![\w.,/-]?\d))
    | (?P<identifier>
        (?:https?://|www\.)[^\s<>"]{{0,2000}}[\w/]
      | [\w.+-]{{1,64}}+@[\w-]++(?:\.[\w-]++)++
      | \d++(?:\.\d++){{2,}}+ | \d{{3}}-\d{{3,4}}\b | 0\d++(?![.,]\d) | [12]\d\d0s\b | \d{{16,}}+(?!\.\d)
      | (?:[A-Z]++|[A-Za-z]{{2,}}+)-\d[A-Za-z\d]*+(?:-[A-Za-z\d]++)*+
      | (?:[A-Za-z]++[\d_]|\d++(?![ex]-?\d)[A-Za-z]++\d)[A-Za-z\d_]*+(?:[-.][A-Za-z\d_]++)*+
      | [A-Za-z][\w-]++\.[a-z][a-z\d]{{1,3}}\b)))""",
    re.VERBOSE,
)
_MAY_HOLD_EXACT = re.compile(r"[\d_@]|\.[a-z]|://|[Nn]oon|[Mm]id[dn]").search
_PHRASES = sorted([*_COMPARISONS, *_IDIOMS], key=len, reverse=True)
_TOKEN = re.compile(
    rf"""(?=\S|\n)(?:(?P<arrow>->|=>)
    | \b(?P<phrase>(?i:(?=[{"".join(sorted({phrase[0] for phrase in _PHRASES if phrase[0].isalpha()}))}])
        (?:{"|".join(re.escape(phrase) for phrase in _PHRASES if phrase[0].isalpha())})))\b
    | (?P<negated>\b[A-Za-z]{{2,6}}n['’]t\b) | (?P<elided>\bn['’](?=[^\W\d]{{2}}))
    | (?P<word>(?i:counter|anti|non|re|e|wi)-[A-Za-z]{{2,}}+ | °[CF]\b | 没有|不要|已经|ない|ません | {WORD})
    | (?P<comparison>(?:{"|".join(re.escape(phrase) for phrase in _PHRASES if not phrase[0].isalpha())})
        (?:(?<![a-z])|(?![a-z])))
    | (?<=\w)['’](?P<clitic>s|ll|re|ve|m|d)\b
    | (?P<markup>\\(?:left|right|text|mathrm|boxed|quad)\b|\\[^A-Za-z]|(?<!\w)\*\*(?=\S)|(?<=\S)\*\*(?!\w)
        |["'`‘’“”{{}}\#_\ufe0f]|(?<=\w)-(?=[^\W\d]{{2}}))
    | (?P<pause>[.,;:!\n—–。，、；：！]) | (?P<symbol>\\[A-Za-z]++|\*\*|\S))""",
    re.VERBOSE,
)


def read_terms(text: str) -> list[Term]:
    """The terms of a text, in order."""
    text = unicodedata.normalize("NFC", text)
    terms: list[Term] = []
    end = 0
    for match in _EXACT.finditer(text) if _MAY_HOLD_EXACT(text) else ():
        _add_plain_terms(terms, text[end : match.start()])
        terms.append(_exact_term(match))
        end = match.end()
    _add_plain_terms(terms, text[end:])
    terms = with_units(terms)
    for sentence in sentences(terms):
        _read_in_context(sentence)
    return terms


def _exact_term(match: re.Match[str]) -> Term:
    text = match[0]
    if match["identifier"]:
        return Term("identifier", text.casefold(), text)
    if match["phone"]:
        digits = re.sub(r"\D", "", text)
        return Term("identifier", digits, f"{digits[:3]}-{digits[3:6]}-{digits[6:]}")
    if match["continental"]:
        whole, _, decimals = re.sub(r"[^\d,]", "", text).partition(",")
        value = float(f"{whole}.{decimals}")
        return Term("number", value, text, Number(value, *match.span(), precision=10.0 ** -len(decimals)))
    if match["date"]:
        return Term("date", ("date", read_date(text)), text, readings=read_date(text))
    return Term("time", ("time", read_time(text)), text, readings=read_time(text))


def _add_plain_terms(terms: list[Term], text: str) -> None:
    end = 0
    for number in find_numbers(text):
        _add_words(terms, text, end, number.start)
        end = number.end
        terms.append(Term("number", number.value, text[number.start : end], number))
    _add_words(terms, text, end, len(text))


def _add_words(terms: list[Term], text: str, start: int, end: int) -> None:
    for match in _TOKEN.finditer(text, start, end):
        token, group = match[0], match.lastgroup
        if group == "word":
            terms.append(Term(*_word(token)))
        elif group == "pause":
            terms.append(Term("pause", token, token))
        elif group == "comparison" or (group == "phrase" and token.lower() in _COMPARISONS):
            terms.append(Term("comparison", _COMPARISONS[token.lower()], token))
        elif group == "phrase":
            terms += [Term(*_word(word)) for word in _IDIOMS.get(token.lower(), token).split()]
        elif group == "negated":
            terms += Term(*_word(_CONTRACTIONS.get(token[:-3].lower(), token[:-3]))), Term("negation", "not", "not")
        elif group == "clitic":
            terms.append(Term(*_word(_CONTRACTIONS[token[1:]])) if token[1:] != "s" else Term("filler", "'s", token))
        elif group not in ("markup", "elided"):
            terms.append(Term("symbol", _SYMBOLS.get(token, token), token))


@lru_cache(maxsize=65536)
def _word(text: str) -> tuple[Kind, str, str]:
    lowered = text.casefold().replace("-", "")
    if lowered in _NEGATIONS:
        return "negation", lowered, text
    if lowered in _FILLERS:
        return "filler", lowered, text
    if lowered in _OPERATORS:
        return "symbol", _OPERATORS[lowered], text
    if lowered.removesuffix("s") in _WEEKDAYS or text in _SHORT_WEEKDAYS:
        return "weekday", f"{lowered[:3]}-day", text
    if lowered in STOP_WORDS:
        return "link", _SUBJECT_FORMS.get(lowered, lowered), text
    return "word", meaning(lowered), text


def _read_in_context(sentence: list[Term]) -> None:
    """Settle what a word alone does not show: names, variables, and small words with two uses."""
    words = [term.text for term in sentence if term.kind == "word"]
    is_heading = len(words) > 3 and sentence[-1].text != "." and all(word[0].isupper() for word in words)
    is_heading &= not any(term.text == ":" for term in sentence)
    is_german = not _GERMAN.isdisjoint(map(str.lower, words))
    opening = True
    for place, (term, after) in enumerate(zip(sentence, [*sentence[1:], END], strict=True)):
        if not opening and len(term.text) > 1 and term.text.islower():
            continue
        lowered = term.text.lower()
        if opening and lowered in _OPENERS and (lowered not in ("next", "first") or _opens_clause(sentence, place)):
            term.kind = "filler"
        elif len(lowered) == 1 and lowered in "adimst" and _is_letter(term, after, opening):
            term.kind = "name" if term.text.isupper() else "word"
        elif term.kind == "word" and term.text[0].isupper() and not is_heading:
            is_noun = is_german and term_at(sentence, place - 1).text not in _BEFORE_A_GERMAN_NAME
            term.kind = "name" if (_opens_with_name(sentence, place) if opening else not is_noun) else "word"
        elif term.kind in ("link", "filler") and not opening and (term.text in ("May", "Will", "US", "IT", "WHO")):
            term.kind, term.key = "name", "usa" if term.text == "US" else lowered
        elif lowered == "a" and after.text in ("few", "little"):
            term.kind = "link"
        opening = term.text == ":" or (opening and (term.kind in ("symbol", "pause") or lowered in _SEQUELS))


def _opens_clause(sentence: list[Term], place: int) -> bool:
    """ "First, rinse it" and "First rinse the pan", but not "First class costs more"."""
    after = term_at(sentence, place + 1)
    return term_at(sentence, place + 2).key in ARTICLES if after.kind == "word" else after.kind not in VALUES


def _is_letter(term: Term, after: Term, opening: bool) -> bool:
    """Whether "a" or "I" is a variable or a label here, not an article or a pronoun."""
    if term.text == "A" and not opening:
        return True
    if term.text in ("a", "A"):
        return after.kind not in ("word", "link", *VALUES) or after.key in ("and", "or", "have", "to")
    return term.text != "I" or after.kind in ("pause", "symbol")


def _opens_with_name(sentence: list[Term], place: int) -> bool:
    """Whether the capital that opens a sentence is also a name's: a verb follows, and no article goes before."""
    word, after, third = sentence[place].text, term_at(sentence, place + 1), term_at(sentence, place + 2)
    if word.lower() in _COMMON_NOUNS or word.endswith(("ing", "tion")):
        return False
    if len(word) == 1 or not word[1:].islower() or after.text in _AFTER_A_NAME or after.key == "'s":
        return True
    if after.kind == "word" and after.text[0].isupper():  # "Marie Curie was", but not "Call Ann and".
        return (third.text in _AFTER_A_NAME and third.key != "and") or is_participle(third)
    has_object = third.key in ARTICLES or third.text[0].isupper()
    # "Remove used filters" has no subject.
    return (is_participle(after) and (has_object or third.kind != "word")) or (
        after.kind == "word" and after.text.endswith("s") and has_object
    )
