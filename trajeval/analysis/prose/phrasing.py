"""A sentence in one plain word order, so that two ways of putting a thing compare as equal."""

from itertools import groupby

from trajeval.analysis.prose.terms import (
    ARTICLES,
    COPULAS,
    ORDER_CUES,
    PERSONS,
    PREPOSITIONS,
    VALUES,
    Term,
    is_content,
    is_participle,
    term_at,
)
from trajeval.analysis.prose.words import word_set

POSSESSIVES = word_set("my your its our their")
_SUBORDINATORS = word_set("when if because after before once while unless until since as although")
_CONNECTIVES = word_set("and or but which who then , :") | _SUBORDINATORS
_AUXILIARIES = COPULAS | word_set("have had will would can could shall should must may might not never")
_PARTICLES = word_set("off on up down out back away")
_GIVING = word_set("send give email pay forward offer lend")
# "Is", in the languages that most often turn up.
_EQUATING = word_set("is are was were ist es est é è är")
_DEFINITE = word_set("the der die das el la le il o de het")
_MIRRORED = {"<": ">", "<=": ">="}
_MAX_TERMS = 80


def plainly(sentence: list[Term]) -> list[Term]:
    """The sentence in the active voice, with its subject first, and its times and places last and sorted."""
    if len(sentence) > _MAX_TERMS:
        return sentence
    ordered = any(
        term.key in ORDER_CUES and term_at(sentence, i + 1).kind not in VALUES for i, term in enumerate(sentence)
    )
    words: list[Term] = []
    for joins, run in groupby(
        main_clause_first(sentence), lambda term: term.key in _CONNECTIVES or term.kind == "pause"
    ):
        clause = list(run)
        if not joins:
            clause = _with_recipient_last(_with_particle_last(_with_owner_first(active(_name_last(clause)))))
            clause = _with_circumstances_last(_greater_first(_contents_first(clause)))
        words += clause
    return words if ordered else _with_sorted_list(words)


def main_clause_first(sentence: list[Term]) -> list[Term]:
    """ "When it boils, stir" as "stir when it boils". With a third clause the opening's scope could change."""
    keys = [term.key for term in sentence]
    start = next((place for place, term in enumerate(sentence) if term.kind not in ("filler", "pause")), 0)
    if keys[start] not in _SUBORDINATORS | PREPOSITIONS or keys[start:].count(",") != 1:
        return sentence
    comma = keys.index(",", start)
    main = [term for term in sentence[comma + 1 :] if term.kind != "pause"]
    if any(term.key in _CONNECTIVES and place for place, term in enumerate(main)):
        return sentence
    return main + sentence[start:comma]


def active(clause: list[Term], unnamed: bool = True) -> list[Term]:
    """ "It was sent by Ann" as "Ann sent it". With `unnamed`, also "It was sent" as "we sent it"."""
    verb = next(
        (i for i, term in enumerate(clause) if is_participle(term) and term_at(clause, i - 1).key in COPULAS), 0
    )
    start = verb
    while term_at(clause, start - 1).key in _AUXILIARIES:
        start -= 1
    if not start:
        return clause
    agent, rest = [Term("link", "we", "we")], clause[verb + 1 :]
    by = next((place for place, term in enumerate(rest) if term.key == "by"), len(rest))
    end = _phrase_end(rest, by + 1)
    if end > by + 1 and all(term.kind not in VALUES for term in rest[by + 1 : end]):
        agent, rest = rest[by + 1 : end], rest[:by] + rest[end:]
    elif not unnamed:
        return clause
    auxiliaries = [term for term in clause[start:verb] if term.key not in COPULAS]
    # "Is absorbed" is in the present, which the participle alone no longer shows.
    is_present = clause[verb - 1].key in ("is", "are", "be")
    action = Term("link", clause[verb].key, clause[verb].text) if is_present else clause[verb]
    return [*agent, *auxiliaries, action, *clause[:start], *rest]


def _phrase_end(terms: list[Term], start: int) -> int:
    """Where the noun phrase that begins at `start` ends."""
    end = start + (term_at(terms, start).key in ARTICLES | POSSESSIVES)
    if term_at(terms, end).key in PERSONS:
        return end + 1
    first = end
    while (is_content(term := term_at(terms, end)) and term.key not in PREPOSITIONS) or term.key == "'s":
        may_be_verb = is_participle(term) or (term.kind == "word" and terms[end - 1].kind == "name")
        if may_be_verb and end > first and terms[end - 1].key != "'s":
            break
        end += 1
    return end if end > first else start


def _name_last(clause: list[Term]) -> list[Term]:
    """ "Paris is the capital" as "the capital is Paris"."""
    verb = next((place for place, term in enumerate(clause) if term.key in _EQUATING), 0)
    name, description = clause[:verb], clause[verb + 1 :]
    is_name = name and all(term.kind in VALUES or term.text[0].isupper() for term in name)
    if (
        not is_name
        or (name[0].key in _DEFINITE and name[-1].kind != "name")
        or not description
        or any(t.kind == "negation" for t in description)
    ):
        return clause
    is_definite = description[0].text.lower() in _DEFINITE or any(term.key == "'s" for term in description)
    return [*description, clause[verb], *name] if is_definite else clause


def _with_owner_first(clause: list[Term]) -> list[Term]:
    """ "The lid of the box" as "the box lid". "A cup of tea" is no tea cup, so the owner has to be a definite one."""
    for of in reversed([place for place, term in enumerate(clause) if term.key == "of"]):
        start, end, owner = of, _phrase_end(clause, of + 1), term_at(clause, of + 1)
        while term_at(clause, start - 1).kind in ("word", "name"):
            start -= 1
        is_definite = owner.kind == "name" or owner.key == "the" or owner.key in POSSESSIVES or owner.unit
        determiners = ARTICLES | POSSESSIVES if owner.unit else {"the"}
        if start < of < end - 1 and is_definite and term_at(clause, start - 1).key in determiners:
            clause = clause[:start] + clause[of + 1 : end] + clause[start:of] + clause[end:]
    return clause


def _with_particle_last(clause: list[Term]) -> list[Term]:
    """ "Turn off the tap" as "turn the tap off"."""
    for place, term in enumerate(clause):
        verb = term_at(clause, place - 1)
        if term.key in _PARTICLES and verb.kind == "word" and (term.key != "on" or verb.key in ("turn", "power")):
            end = _phrase_end(clause, place + 1)
            while end > place + 1 and term_at(clause, end - 1).key in _PARTICLES:
                end -= 1
            return clause[:place] + clause[place + 1 : end] + [term] + clause[max(end, place + 1) :]
    return clause


def _with_recipient_last(clause: list[Term]) -> list[Term]:
    """ "Send Ann the file" as "send the file to Ann"."""
    for place, term in enumerate(clause):
        recipient, thing = term_at(clause, place + 1), term_at(clause, place + 2)
        is_person = recipient.kind == "name" or recipient.key in PERSONS
        if term.key in _GIVING and is_person and (thing.key in ARTICLES | POSSESSIVES or thing.unit):
            end = _phrase_end(clause, place + 2)
            return [*clause[: place + 1], *clause[place + 2 : end], Term("link", "to", "to"), recipient, *clause[end:]]
    return clause


def _contents_first(clause: list[Term]) -> list[Term]:
    """ "The box holds 12 eggs" as "12 eggs in the box"."""
    verb = next((place for place, term in enumerate(clause) if term.key in ("have", "hold", "contain")), 0)
    if not verb or not term_at(clause, verb + 1).number or _phrase_end(clause, verb + 1) < len(clause):
        return clause
    return [*clause[verb + 1 :], Term("link", "in", "in"), *clause[:verb]]


def _greater_first(clause: list[Term]) -> list[Term]:
    """ "3 < x" as "x > 3"."""
    if len(clause) != 3 or clause[1].key not in _MIRRORED:
        return clause
    return [clause[2], Term("comparison", _MIRRORED[str(clause[1].key)], clause[1].text), clause[0]]


def _with_circumstances_last(clause: list[Term]) -> list[Term]:
    """ "On Friday at 3 pm in Room 4" may come in any order, unless two of them could change roles."""
    cuts = [place for place, term in enumerate(clause) if term.key in PREPOSITIONS]
    kept, circumstances = clause[: cuts[0]] if cuts else clause, []
    for start, end in zip(cuts, [*cuts[1:], len(clause)], strict=False):
        phrase = clause[start:end]
        things = [term for term in phrase[1:] if term.kind != "filler"]
        is_named = things and all(
            term.kind in ("name", *VALUES) for term in things[things[0].kind == "word" :] or things
        )
        is_owned = term_at(clause, end).key == "of"
        if phrase[0].key in ("in", "on", "at", "for", "during", "within") and is_named and not is_owned:
            circumstances.append(phrase)
        elif circumstances and phrase[0].key in ("to", "from", "of", "with"):
            # In "the meeting on Monday to Friday", Monday says which meeting.
            kept = [*kept, *(term for circumstance in circumstances for term in circumstance), *phrase]
            circumstances = []
        else:
            kept = kept + phrase
    circumstances.sort(key=lambda phrase: (str(phrase[0].key), phrase[-1].kind))
    return [*kept, *(term for circumstance in circumstances for term in circumstance)]


def _with_sorted_list(words: list[Term]) -> list[Term]:
    """Sort the nouns in "eggs, milk and flour". Only at a sentence's ends is that sure to be no seam of two clauses."""
    places = [place for place, term in enumerate(words) if term.key not in ARTICLES and term.key != "."]
    last = len(places) - 1
    if last < 2:
        return words
    first = last
    while first >= 2 and words[places[first - 1]].key in (("and", "or") if first == last else (",",)):
        first -= 2
    for start, end in ((first, last), (0, 2)):
        items = places[start : end + 1 : 2]
        kinds = {words[place].kind for place in items}
        before = term_at(words, places[start - 1] if start else -1)
        after = term_at(words, places[end + 1] if end < last else -1)
        if len(items) < 2 or words[places[end - 1]].key not in ("and", "or") or "name" in (before.kind, after.kind):
            continue
        are_verbs = not start or before.key in _AUXILIARIES - {"have", "had"} | PERSONS | {"to", "please", ",", "then"}
        if kinds == {"name"} or (kinds == {"word"} and not are_verbs and not is_participle(words[items[0]])):
            for place, term in zip(items, sorted((words[i] for i in items), key=lambda t: str(t.key)), strict=True):
                words[place] = term
    return words
