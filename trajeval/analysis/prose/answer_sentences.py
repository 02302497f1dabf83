"""Whether a sentence asserts a given value or phrase as its answer, and does not merely contain it."""

from collections.abc import Callable, Iterator

from trajeval.analysis.prose.answer_forms import rounding_verdict
from trajeval.analysis.prose.mentions import find_phrase
from trajeval.analysis.prose.names import may_be_one_name
from trajeval.analysis.prose.opposites import are_opposite
from trajeval.analysis.prose.quantities import may_be_equal
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import Term, is_content, sentences
from trajeval.analysis.prose.units import may_be_confused
from trajeval.analysis.prose.words import word_set

_DOUBTS = frozenset(
    map(meaning, word_set("maybe perhaps possibly might may either whether unsure unclear unable doubt guess ?"))
)
_DENIALS = frozenset(
    map(meaning, word_set("wrong incorrect false mistake mistaken unlikely impossible excluded ruled"))
)
_HEARSAY = frozenset(map(meaning, word_set("but however although though actually instead say claim thought initially")))
_COPULAS = word_set("is are was were be = :")
_CIRCUMSTANCES = word_set("in for after over of / at with from on during among across each every all by if since (")
_BOUNDS = word_set("> < >= <= != than under above below between")
_CONCLUSIONS = word_set("so therefore thus hence total finally altogether overall")
_REACHING = frozenset(map(meaning, word_set("get find give leave making yields calculate")))
_MAX_VALUES = 300
_TITLES = word_set("mr mrs ms dr sir mount mt lake president king queen")


def states_value(text: str, terms: list[Term], value: Term, asked: list[Term], expected: list[Term]) -> bool | None:
    """Whether the result that the terms state is `value`. `expected` holds the value and any words that label it."""
    places = [place for place, term in enumerate(terms) if term.kind == value.kind]
    if not places or len(places) > _MAX_VALUES:
        return None
    denied = [place for place in places if _is_denied(terms, place)]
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


def _firm_signs(terms: list[Term], asked: list[Term]) -> Iterator[Callable[[int], bool]]:
    """Tests that a result passes and the other values of a sentence need not, surest first."""
    last_equals = max((place for place, term in enumerate(terms) if term.key == "="), default=0)
    yield lambda place: place > last_equals
    given = {term.number.value if term.number else term.key for term in asked}
    yield (
        lambda place: (term := terms[place]).kind != "number" or bool(term.number and term.number.spelling != "ordinal")
    )
    yield (
        lambda place: (
            _before(terms, place).key == "="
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
    yield lambda place: _before(terms, place).key not in _CIRCUMSTANCES
    yield lambda place: bool((unit := terms[place].unit) and value.unit and unit.dimension == value.unit.dimension)
    yield lambda place: _before(terms, place).key in _COPULAS


def _before(terms: list[Term], place: int) -> Term:
    nearby = terms[max(place - 3, 0) : place][::-1]
    skipped = ("a", "an", "the", "about", "approximately", "exactly", "just", "only")
    return next((term for term in nearby if term.text.lower() not in skipped), Term("pause", ".", "."))


def _is_aside(terms: list[Term], place: int) -> bool:
    return next((term.key == "(" for term in terms[max(place - 12, 0) : place][::-1] if term.key in ("(", ")")), False)


def _is_denied(terms: list[Term], place: int, length: int = 1) -> bool:
    """As in "not 5", "cannot be 5", "rather than 5" and "5 is wrong"."""
    before = [term for term in terms[max(place - 3, 0) : place] if term.kind != "filler" and term.key != "="]
    after = terms[place + length : place + length + 4]
    if before and before[-1].kind == "negation":
        return True
    if [term.key for term in before[-2:]] in (["rather", "than"], ["instead", "of"]):
        return True
    return bool(after) and after[0].key in _COPULAS and any(t.key in _DENIALS or t.key == "not" for t in after[1:3])


def _is_in_doubt(terms: list[Term], place: int, asked: list[Term]) -> bool:
    """Whether a value is a bound, an operand, one of two guesses, or stands under a doubt or a negation."""
    before, after = _before(terms, place), terms[place + 1 : place + 3]
    if before.key in _BOUNDS or before.key in ("or", "+", "*", "^", "-") or (after and after[0].key in ("+", "^")):
        return True
    if after and after[0].key == "*" and after[-1].number:
        return True
    if any(term.key in ("or", "/", "-", "to") for term in after[:1]) and (after[0].key == "or" or after[-1].number):
        return True
    if after and (after[0].text[0] in "\\π√" or after[0].key in ("x", "y", "n", "i")):
        return True
    if before.key in ("/", "to") and place > 1 and terms[place - 2].number:
        return True
    return _is_hedged(terms, place, asked)


def _is_hedged(terms: list[Term], place: int, asked: list[Term]) -> bool:
    sentence = next(part for part in sentences(terms) if any(term is terms[place] for term in part))
    start = next(index for index, term in enumerate(sentence) if term is terms[place])
    clause = sentence[max((i for i in range(start) if sentence[i].text in (",", ":")), default=0) : start]
    echoes = {term.key for term in asked} - {"?"}
    if any((term.kind == "negation" or term.key == "if") and term.key not in echoes for term in clause):
        return True
    return any(term.kind != "name" and term.key in _DOUBTS | _DENIALS and term.key not in echoes for term in sentence)


def _has_rival(terms: list[Term], places: list[int], verdicts: dict[int, bool | None]) -> bool:
    """Whether the text turns from the value to another, as in "It is 5, but in fact 6"."""
    others = [place for place, verdict in verdicts.items() if not verdict]
    return bool(others) and any(term.key in _HEARSAY or term.key in ("or", "no", "wait") for term in terms)


def _labels_agree(terms: list[Term], place: int, expected: list[Term]) -> bool:
    """ "5 miles east" is not "5 miles west", and "5 cats" is not clearly "5 dogs"."""
    ours = [str(term.key) for term in terms[place + 1 : place + 4] if term.kind == "word"]
    theirs = [str(term.key) for term in expected if term.kind == "word"]
    if any(are_opposite(a, b) for a in ours for b in theirs if a not in theirs):
        return False
    return not ours or not theirs or not {str(term.key) for term in terms}.isdisjoint(theirs)


def _values_agree(ours: Term, theirs: Term) -> bool | None:
    a, b = ours.number, theirs.number
    if ours.key == theirs.key:
        return True
    if not a or not b:
        # A date without its year, or a time without its half of the day, is taken in the sense that was asked.
        return may_be_equal(ours, theirs) and (None if ours.readings[0][2] is None else True)
    if not (ours.unit and theirs.unit):
        if a.value == b.value:
            return True
        if ours.text.partition(" ")[0] == theirs.text and a.precision > 1:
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


def states_phrase(terms: list[Term], phrase: list[Term], asked: list[Term]) -> bool | None:
    """Whether the terms give `phrase`, a name or a few words, as their answer."""
    given = {term.key for term in asked}
    wanted = [term for term in phrase if is_content(term)]
    own = [term for term in terms if is_content(term) and term.key not in {other.key for other in wanted}]
    spans = list(find_phrase(terms, phrase))
    if not spans:
        return _states_another(terms, wanted, own, asked)
    start, end = spans[-1]
    if _is_denied(terms, start, end - start):
        return False if len(spans) == 1 else None
    if _is_hedged(terms, start, asked) or any(term.key in _HEARSAY - given or term.key == "or" for term in terms):
        return None
    if any(term.key in _DENIALS - given for term in terms):
        return None
    before, after = _before(terms, start), terms[end : end + 1]
    if before.key in _BOUNDS or before.key in ("near", "unlike", "like", "except", "besid", "and", "without"):
        return None
    for neighbour in terms[max(start - 1, 0) : start] + after:
        # "New York" is not "York", nor "viral pneumonia" clearly "pneumonia".
        is_verb = neighbour.kind == "word" and wanted[0].text[0].isupper() and not neighbour.text[0].isupper()
        if (is_content(neighbour) and not is_verb and neighbour.key not in given | _TITLES) or neighbour.key == "and":
            return True if "who" in given and len(own) == 1 and not after and own[0].text[0].isupper() else None
    rivals = [
        place
        for place, term in enumerate(terms)
        if term.kind == "name" and not start <= place < end and term.key not in given | _TITLES
        if not _is_circumstance(terms, place) and not _is_denied(terms, place)
    ]
    if any(
        term.kind == "negation" and term.key not in given for term in terms[end : end + 3] if after[0].kind != "pause"
    ):
        return None
    is_subject = start <= 1 and bool(after) and after[0].kind != "pause"
    is_complement = before.key in _COPULAS or before.key in (
        "by",
        "with",
        "in",
        "at",
        "called",
        ".",
        "'s",
        *given,
        *_TITLES,
    )
    is_listed = (
        len(after) == 1 and after[0].text == "," and len(terms) - end <= 4 and not _is_denied(terms, len(terms) - 1)
    )
    return True if (is_subject or is_complement or before.kind == "word") and not rivals and not is_listed else None


def _is_circumstance(terms: list[Term], place: int) -> bool:
    start = place
    while start and place - start < 5 and terms[start - 1].kind == "name":
        start -= 1
    return _before(terms, start).key in ("of", "in") or any(term.key == "'s" for term in terms[place + 1 : place + 2])


def _states_another(terms: list[Term], wanted: list[Term], own: list[Term], asked: list[Term]) -> bool | None:
    """For terms that lack the phrase: false if they plainly give something else in its place."""
    given, content = {term.key for term in asked}, [term for term in terms if is_content(term)]
    if not own:
        is_surname = "who" in given and len(content) == 1 and content[0].key == wanted[-1].key
        return True if is_surname and len(terms) == 1 else None
    if any(are_opposite(str(a.key), str(b.key)) for a in own for b in wanted):
        return None if any(term.kind == "negation" for term in terms) else False
    if len(own) < len(content) or any(term.kind == "negation" or term.key == "or" for term in terms):
        return None
    copula = max((place for place, term in enumerate(terms) if term.key in _COPULAS), default=-1)
    offered = [term for term in terms[copula + 1 :] if is_content(term)]
    is_name = wanted[0].text[0].isupper()
    if is_name and asked:
        offered = [term for term in own if term.key not in given and term.text[0].isupper()] or offered
    if not 0 < len(offered) <= 3 or (is_name and copula >= 0 and not offered[0].text[0].isupper()):
        return None
    if copula >= 0 and all(term.key in given for term in offered) and "or" not in given:
        return None
    return None if may_be_one_name(offered, wanted) else False
