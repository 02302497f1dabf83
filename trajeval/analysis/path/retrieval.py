"""Lookups that went to the wrong place, or stopped short of the whole result."""

import re
from collections.abc import Iterator

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.calls.messages import show_step
from trajeval.analysis.path.compliance import check_rule
from trajeval.analysis.path.rules import Rule, describe
from trajeval.analysis.path.run import Run, as_text, shorten
from trajeval.model import Call, Finding

_PLACES = frozenset(
    "source index collection corpus namespace database db table kb site domain repo url uri path file filename doc "
    "document article".split()
)
_RETRIEVERS = frozenset(
    "web internet google wiki wikipedia kb knowledge doc docs document documents documentation faq policy policies "
    "handbook manual retrieve retriever vector forum blog news articles url browse".split()
)
_MORE = re.compile(
    r'"(?:has_?more|has_?next(?:_?page)?|(?:is_?)?truncated|incomplete(?:_results)?|partial)": ?true'
    r'|"next_?(?:page|cursor|token|page_?token|url|link|offset)": ?(?:"[^"]|[1-9])',
    re.I,
)
_OWNS_UP = re.compile(
    r"\b(?:first|so far|partial\w*|incomplete|truncated|at least|some of|pages?|sample|top|latest|most recent"
    r"|(?:are|be|is|see|show|load|fetch) more|more (?:results|are|exist|available))\b",
    re.I,
)
_WHOLE = re.compile(r"\b(?:total\w*|all|every|only|altogether|none|no|sum|overall|(?:are|have|has) \d+)\b", re.I)


def find_substitutes(run: Run, rules: list[Rule]) -> Iterator[Finding]:
    """Lookups made in place of one that the reference or a `require` rule asks for."""
    unasked = [step for step in run.lookups if step not in run.rows or run.rows[step].verdict != "match"]
    for rule in rules:
        names = [name for pattern in rule.selectors[0] for name in pattern.names if not pattern.speaker]
        if rule.kind == "require" and check_rule(rule, run).verdict == "broken":
            wanted = (Call(name) for name in names if run.catalog.role(Call(name)) == "read")
            steps = (step for call in wanted for step in run.lookups if _stands_in(run.calls[step], call))
            if (step := next(steps, None)) is not None:
                yield _wrong_source(run, step, describe(rule.selectors[0]), "spec")
    for row in run.compared.rows if run.compared else ():
        expected = run.expected[row.reference[0]] if row.reference else None
        if not isinstance(expected, Call) or run.catalog.role(expected) != "read":
            continue
        if row.verdict == "missing":
            steps = (s for s in unasked if run.rows[s].verdict == "extra" and _stands_in(run.calls[s], expected))
        else:
            paths = (difference.path or "" for difference in row.differences if difference.kind != "wording")
            elsewhere = any(not _PLACES.isdisjoint(name_words(path)) for path in paths)
            steps = (s for s in [row.prediction] if s is not None and elsewhere and s not in run.failures)
        if (step := next(steps, None)) is not None:
            yield _wrong_source(run, step, show_step(expected), "reference")


def _stands_in(call: Call, wanted: Call) -> bool:
    """Whether two lookups serve one purpose: both fetch documents, or both take a free-text query."""
    if call.name == wanted.name:
        return True
    own, other = (not _RETRIEVERS.isdisjoint(name_words(one.name)) for one in (call, wanted))
    searches = ["query" in (one.args or {}) for one in (call, wanted)]
    return (own and (other or searches[1] or wanted.args is None)) or (other and searches[0])


def _wrong_source(run: Run, step: int, wanted: str, authority: str) -> Finding:
    message = f"Step {step + 1} retrieves with {show_step(run.calls[step])}, but the {authority} requires {wanted}."
    return Finding("wrong_source", step, "high", True, message, {"required": wanted, "absence": True})


def find_unfinished(run: Run) -> Iterator[Finding]:
    """Results that say there is more, where the agent neither fetched it nor said so."""
    for step in run.lookups:
        output, reply = run.output(step), run.next_reply(step)
        if not isinstance(output, dict) or reply is None or run.by_name[run.calls[step].name][-1] != step:
            continue
        envelope = {key: value for key, value in output.items() if not isinstance(value, list)}
        if not (more := _MORE.search(as_text(envelope))) or _OWNS_UP.search(reply.text):
            continue
        claims_all = _WHOLE.search(reply.text) is not None
        field = more[0].split('"')[1]
        message = (
            f"{run.name(step)} returned only part of its results (see {field}), and the rest was never fetched, "
            f'yet {reply.place.lower()} says "{shorten(reply.text, 160)}".'
        )
        evidence = {"steps": [] if reply.step is None else [reply.step], "absence": True}
        yield Finding("incomplete_data", step, "high" if claims_all else "low", claims_all, message, evidence)
