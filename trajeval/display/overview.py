"""A report, or a comparison of two, as static HTML."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from trajeval.display.figures import Cause, Contrast, Overview
from trajeval.display.runs import RunList, changed_tasks
from trajeval.display.templating import draw
from trajeval.display.verdicts import RUN_BADGES, Badge, RunVerdict, run_verdict
from trajeval.display.words import ResultData

_TOP_CAUSES = 6
_TOP_CHANGES = 5
_STRETCHES = 5
_HINT = "Call .widget() to filter the runs and open their diffs."


def render_overview(overview: Overview, results: Sequence[ResultData]) -> str:
    """Rates with intervals, verdicts, where first errors fall, and the costliest root causes."""
    content = draw_overview(overview, results) + draw_causes(overview.causes, "Root causes") + draw_breakdown(overview)
    return str(draw("parts", "card", content + draw("overview", "hint", _HINT)))


def render_contrast(contrast: Contrast, results: Sequence[ResultData], baseline: Sequence[ResultData] = ()) -> str:
    """How the rate moved, and the tasks that were broken and fixed."""
    runs = changed_tasks(contrast, results, baseline)
    content = draw_contrast(contrast) + draw_causes(contrast.causes, "What broke tasks")
    for kind in ("broken", "fixed"):
        content += _draw_changes(runs, kind)
    return str(draw("parts", "card", content + draw("overview", "hint", _HINT)))


def draw_overview(overview: Overview, results: Sequence[ResultData]) -> Markup:
    tally: dict[str, Counter[RunVerdict]] = defaultdict(Counter)
    places = [0] * _STRETCHES
    for result in results:
        tally[result.get("evaluator") or ""][run_verdict(result)] += 1
        if (first := result.get("first_error")) is not None and (steps := result.get("agent_trajectory")):
            places[min(int((first + 0.5) / len(steps) * _STRETCHES), _STRETCHES - 1)] += 1
    verdicts = {
        evaluator: [(RUN_BADGES[verdict], counts[verdict]) for verdict in reversed(RUN_BADGES) if counts[verdict]]
        for evaluator, counts in tally.items()
    }
    return draw("overview", "overview", overview, verdicts, places)


def draw_breakdown(overview: Overview) -> Markup:
    return draw("overview", "breakdown", overview)


def draw_causes(
    causes: Sequence[Cause], title: str, top: int = _TOP_CAUSES, aside: str = "by the runs that they cost"
) -> Markup:
    return draw("overview", "causes", title, aside, causes[:top], causes[top:]) if causes else Markup()


def draw_contrast(contrast: Contrast) -> Markup:
    counts = {kind: sum(change.kind == kind for change in contrast.changes) for kind in ("broken", "fixed")}
    return draw("overview", "contrast", contrast, *_movement(contrast), counts)


def _movement(contrast: Contrast) -> tuple[Badge, str]:
    """A move counts only when its interval leaves out zero."""
    change = contrast.difference
    if change.value is None:
        return Badge("–", "Not compared", "grey"), "No task was decided in both reports"
    if change.value == 0:
        return Badge("=", "No change", "grey"), "The rate is the same as the baseline's"
    moved = f"{'Up' if change.value > 0 else 'Down'} {abs(change.value) * 100:.1f} points on the baseline"
    if change.low is None or change.high is None or change.low <= 0 <= change.high:
        return Badge("≈", "No clear change", "grey"), f"{moved}, which chance could explain"
    return (Badge("↑", "Better", "green") if change.value > 0 else Badge("↓", "Worse", "red")), moved


def _draw_changes(runs: RunList, kind: str) -> Markup:
    places = [place for place, status in enumerate(runs.statuses) if status == kind]
    rows = [runs.draw(place) for place in places[:_TOP_CHANGES]]
    return draw("overview", "changes", f"{kind} tasks", rows, len(places) - len(rows)) if rows else Markup()
