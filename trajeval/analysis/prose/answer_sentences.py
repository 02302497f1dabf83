"""Whether a sentence asserts a given value as its answer, and does not merely contain it."""

from collections.abc import Callable, Iterator

from trajeval.analysis.prose.answer_forms import rounding_verdict
from trajeval.analysis.prose.numbers import Number
from trajeval.analysis.prose.opposites import are_opposite
from trajeval.analysis.prose.quantities import may_be_equal
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import Term, sentences
from trajeval.analysis.prose.units import may_be_confused
from trajeval.analysis.prose.words import word_set

_DOUBTS = frozenset(
    map(meaning, word_set("maybe perhaps possibly might may either whether unsure unclear unable doubt guess ?"))
)
DENIALS = frozenset(map(meaning, word_set("wrong incorrect false mistake mistaken unlikely impossible excluded ruled")))
HEARSAY = frozenset(map(meaning, word_set("but however although though actually instead say claim thought initially")))
EQUATING = word_set("is are was were be been = :")
_CIRCUMSTANCES = word_set("in for after over of / at with from on during among across each every all by if since (")
BOUNDS = word_set("> < >= <= != than under above below between")
_CONCLUSIONS = word_set("so therefore thus hence total finally altogether overall")
_REACHING = frozenset(map(meaning, word_set("get find give leave making yields calculate")))
_MAX_VALUES = 300


def states_value(text: str, terms: list[Term], value: Term, asked: list[Term], expected: list[Term]) -> bool | None:
    """Whether the result that the terms state is `value`. `expected` holds the value and any words that label it."""
    if value.number and len(value.text) == 4 and value.text.isdecimal():
        terms = [_as_year(term) for term in terms]
    places = [place for place, term in enumerate(terms) if term.kind == value.kind]
    if not places or len(places) > _MAX_VALUES:
        return None
    denied = [place for place in places if is_denied(terms, place)]
    if any(_values_agree(terms[place], value) for place in denied):
        return None if any(_values_agree(terms[place], value) for place in places if place not in denied) else False
    places = [place for place in places if place not in denied]
    if len(places) > 1 and "(" in text:
        places = [place for place in places if not _is_aside(terms, place)] or places
    for is_result in _firm_signs(terms, asked):
        places = [place for place in places if is_result(place)] or places
    verdicts = {place: _values_agree(terms[place], value) for place in places}
    for is_result in _weak_signs(terms, value):
        places = [place for place in places if is_result(place)] or places
    if not places or any(_is_in_doubt(terms, place, asked) for place in places):
        return None
    if all(verdict is False for verdict in verdicts.values()):
        return False
    if not all(verdicts[place] for place in places) or _has_rival(terms, places, verdicts):
        return None
    return _labels_agree(terms, places[-1], expected) or None


def _as_year(term: Term) -> Term:
    year = term.readings[0][0] if term.kind == "date" else None
    return Term("number", float(year), str(year), Number(year, 0, 0)) if year else term


def _firm_signs(terms: list[Term], asked: list[Term]) -> Iterator[Callable[[int], bool]]:
    """Tests that a result passes and the other values of a sentence need not, surest first."""
    last_equals = max((place for place, term in enumerate(terms) if term.key == "="), default=0)
    yield lambda place: place > last_equals
    given = {term.number.value if term.number else term.key for term in asked} | {1.0}
    yield (
        lambda place: (term := terms[place]).kind != "number" or bool(term.number and term.number.spelling != "ordinal")
    )
    yield (
        lambda place: (
            term_before(terms, place).key == "="
            or (number.value if (number := terms[place].number) else terms[place].key) not in given
        )
    )
    conclusion = max(
        (place for place, term in enumerate(terms) if term.text.lower() in _CONCLUSIONS - {"total"}), default=0
    )
    yield lambda place: place > conclusion


def _weak_signs(terms: list[Term], value: Term) -> Iterator[Callable[[int], bool]]:
    yield lambda place: terms[place].text.lower() not in ("one", "twice", "half")
    # "I divided 12 by 4 to get 3."
    reached = max((place for place, term in enumerate(terms) if term.key in _REACHING), default=0)
    yield lambda place: place > reached
    yield lambda place: any(term.key == "total" for term in terms[max(place - 3, 0) : place + 4])
    yield lambda place: bool((unit := terms[place].unit) and value.unit and unit.dimension == value.unit.dimension)
    yield lambda place: term_before(terms, place).key not in _CIRCUMSTANCES
    yield lambda place: term_before(terms, place).key in EQUATING


def term_before(terms: list[Term], place: int) -> Term:
    nearby = terms[max(place - 3, 0) : place][::-1]
    skipped = ("a", "an", "the", "about", "approximately", "exactly", "just", "only")
    return next((term for term in nearby if term.text.lower() not in skipped), Term("pause", ".", "."))


def _is_aside(terms: list[Term], place: int) -> bool:
    return next((term.key == "(" for term in terms[max(place - 12, 0) : place][::-1] if term.key in ("(", ")")), False)


def is_denied(terms: list[Term], place: int, length: int = 1) -> bool:
    """As in "not 5", "cannot be 5", "rather than 5" and "5 is wrong"."""
    before = [term for term in terms[max(place - 3, 0) : place] if term.kind != "filler" and term.key != "="]
    after = terms[place + length : place + length + 4]
    if before and before[-1].kind == "negation":
        return True
    if [term.key for term in before[-2:]] in (["rather", "than"], ["instead", "of"]):
        return True
    return bool(after) and after[0].key in EQUATING and any(t.key in DENIALS or t.key == "not" for t in after[1:3])


def _is_in_doubt(terms: list[Term], place: int, asked: list[Term]) -> bool:
    """Whether a value is a bound, an operand, one of two guesses, or stands under a doubt or a negation."""
    before, after = term_before(terms, place), terms[place + 1 : place + 3]
    if before.key in BOUNDS or before.key in ("or", "+", "*", "^", "-") or (after and after[0].key in ("+", "^")):
        return True
    if after and after[0].key == "*" and after[-1].number:
        return True
    if any(term.key in ("or", "/", "-", "to") for term in after[:1]) and (after[0].key == "or" or after[-1].number):
        return True
    if after and (after[0].text[0] in "\\π√" or after[0].key in ("x", "y", "n", "i")):
        return True
    if before.key in ("/", "to") and place > 1 and terms[place - 2].number:
        return True
    return is_hedged(terms, place, asked)


def is_hedged(terms: list[Term], place: int, asked: list[Term]) -> bool:
    sentence = next(part for part in sentences(terms) if any(term is terms[place] for term in part))
    start = next(index for index, term in enumerate(sentence) if term is terms[place])
    clause = sentence[max((i for i in range(start) if sentence[i].text in (",", ":")), default=0) : start]
    echoes = {term.key for term in asked} - {"?"}
    if any((term.kind == "negation" or term.key == "if") and term.key not in echoes for term in clause):
        return True
    return any(term.kind != "name" and term.key in _DOUBTS | DENIALS and term.key not in echoes for term in sentence)


def _has_rival(terms: list[Term], places: list[int], verdicts: dict[int, bool | None]) -> bool:
    """Whether the text turns from the value to another, as in "It is 5, but in fact 6"."""
    others = [place for place, verdict in verdicts.items() if not verdict]
    return bool(others) and any(term.key in HEARSAY or term.key in ("or", "no", "wait") for term in terms)


def _labels_agree(terms: list[Term], place: int, expected: list[Term]) -> bool:
    """ "5 miles east" is not "5 miles west", and "5 cats" is not clearly "5 dogs"."""
    ours = [str(term.key) for term in terms[place + 1 : place + 4] if term.kind == "word"]
    theirs = [str(term.key) for term in expected if term.kind == "word"]
    if any(are_opposite(a, b) for a in ours for b in theirs if a not in theirs):
        return False
    return not ours or not theirs or not {str(term.key) for term in terms}.isdisjoint(theirs)


def _values_agree(ours: Term, theirs: Term) -> bool | None:
    a, b = ours.number, theirs.number
    if ours.is_label or theirs.is_label:
        return may_be_equal(ours, theirs)
    if ours.key == theirs.key:
        return True
    if not a or not b:
        # A date without its year, or a time without its half of the day, is taken in the sense that was asked.
        return may_be_equal(ours, theirs) and (None if ours.readings[0][2] is None else True)
    if not (ours.unit and theirs.unit):
        if a.value == b.value:
            return True
        if ours.text.partition(" ")[0].lstrip("$€£") == theirs.text and a.precision > 1:
            return None  # "5 million" may answer "How many millions?"
        if a.percent != b.percent and may_be_equal(ours, theirs):
            return True
    elif ours.unit != theirs.unit:
        if may_be_confused(ours.unit, theirs.unit):
            return a.value == b.value
        is_money = {ours.unit.size, theirs.unit.size} == {1} and a.value != b.value
        return (
            None if may_be_equal(ours, theirs) or (is_money and ours.unit.dimension != theirs.unit.dimension) else False
        )
    places = [number.precision for number in (a, b) if number.precision < 1]
    return rounding_verdict(a.value, b.value, max(places)) if len(places) == 2 and a.precision != b.precision else False
