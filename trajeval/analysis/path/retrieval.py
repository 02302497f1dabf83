"""Lookups that went to the wrong place, or stopped short of the whole result."""

from collections.abc import Iterator

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.calls.messages import show_step
from trajeval.analysis.flow import leaves
from trajeval.analysis.path.compliance import check_rule
from trajeval.analysis.path.cues import cue
from trajeval.analysis.path.rules import Rule, describe
from trajeval.analysis.path.run import Run
from trajeval.analysis.path.texts import as_text, quoted
from trajeval.analysis.prose.mentions import mentions
from trajeval.model import Call, Finding

_PLACES = frozenset(
    "source index collection corpus namespace database db table kb site domain repo url uri path file filename doc "
    "document article".split()
)
_RETRIEVERS = frozenset(
    "web internet google wiki wikipedia kb knowledge doc docs document documents documentation faq policy policies "
    "handbook manual retrieve retriever vector forum blog news articles url browse".split()
)
_MORE = cue(
    r"""(?:has_?more|has_?next(?:_?page)?|(?:is_?)?truncated|incomplete(?:_results)?|partial)": ?true
    |"next(?:_?(?:page|cursor|token|page_?token|url|link|offset))?": ?(?:"[^"]|[1-9])"""
)
_CUT = cue(r"\btruncated\W*$|\bmore (?:results|rows|items|pages) (?:are )?available|\b\d+ more (?:results|rows|items)")
_PART_OF = cue(r"\b(?:showing|first|page|results?|rows?) (?:\d+ ?(?:-|–|to) ?)?(\d+)(?: \w+)? (?:out )?of (\d+)")
_OWNS_UP = cue(
    r"""\b(?:first|so far|partial\w*|incomplete|truncated|at least|some of|pages?|sample|top|among th[eo]se|i saw
    |(?:are|be|is|see|show|load|fetch) more|more (?:results|are|exist|available))\b"""
)
# Only an answer about the whole needs the whole.
_WHOLE = cue(
    r"""\b(?:total\w*|all|every|only|altogether|none|sum|overall|average|(?:are|have|has) (?:\d+|no)|how (?:much|many)
    |(?:cheap|larg|small|high|low|bigg|long|short)est|most(?! recent)|least|any)\b"""
)


def find_substitutes(run: Run, rules: list[Rule]) -> Iterator[Finding]:
    """Lookups made in place of one that the reference or a `require` rule asks for."""
    for rule in rules:
        if rule.kind == "require" and check_rule(rule, run).verdict == "broken":
            names = [name for pattern in rule.selectors[0] for name in pattern.names if not pattern.speaker]
            wanted = (Call(name) for name in names if run.catalog.role(Call(name)) == "read")
            steps = (step for call in wanted for step in run.lookups if _stands_in(run.calls[step], call))
            if (step := next(steps, None)) is not None:
                yield _wrong_source(run, step, describe(rule.selectors[0]), "spec")
    extra = list(
        {
            run.calls[s].name: s for s in reversed(run.lookups) if s in run.rows and run.rows[s].verdict == "extra"
        }.values()
    )
    for row in run.compared.rows if run.compared else ():
        expected = run.expected[row.reference[0]] if row.reference else None
        if not isinstance(expected, Call) or run.catalog.role(expected) != "read":
            continue
        if row.verdict == "missing":
            steps = (s for s in sorted(extra) if _stands_in(run.calls[s], expected))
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
    """Results that say there is more, where the agent answered for the whole without fetching it or saying so."""
    last = {(run.calls[step].name, run.next_reply(step)): step for step in run.lookups}
    for (_, reply), step in last.items():
        if reply is None or not (sign := _sign_of_more(run, step, reply.text)) or _OWNS_UP.search(reply.text):
            continue
        if any(map(_WHOLE.search, [reply.text, *run.said_before(step, 1)])):
            message = (
                f"{run.name(step)} returned only part of its results ({sign}), and the rest was never fetched, "
                f"yet {reply.place.lower()} says {quoted(reply.text)}."
            )
            evidence = {"steps": [] if reply.step is None else [reply.step], "absence": True}
            yield Finding("incomplete_data", step, "high", True, message, evidence)


def _sign_of_more(run: Run, step: int, reply: str) -> str | None:
    output = run.output(step)
    if isinstance(output, str):
        ends = f"{output[:200]} {output[-200:]}"
        if (part := _PART_OF.search(ends)) and float(part[1]) < float(part[2]):
            return None if mentions(reply, part[2]) else part[0]
        return cut[0] if (cut := _CUT.search(ends)) else None
    if not isinstance(output, dict):
        return None
    envelope = {key: value for key, value in output.items() if not isinstance(value, list)}
    counts = {"_".join(name_words(path)[-2:]): value for path, value in leaves(envelope) if type(value) is int}
    total = next((counts[key] for key in ("total_count", "total_results", "total_items") if key in counts), None)
    if total is not None and mentions(reply, str(total)):  # The result itself gave the count that was wanted.
        return None
    if more := _MORE.search(as_text(envelope)):
        return more[0].replace('"', "").partition(":")[0] + " is set"
    if counts.get("page", 1) < counts.get("total_pages", 0):
        return f"page {counts.get('page', 1)} of {counts['total_pages']}"
    fetched = max((len(value) for value in output.values() if isinstance(value, list)), default=0)
    is_only_call = len(run.by_name[run.calls[step].name]) == 1
    return f"{fetched} of {total}" if is_only_call and 0 < fetched < (total or 0) else None
