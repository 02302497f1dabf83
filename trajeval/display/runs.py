"""The runs of a report, or the changed tasks of a comparison, as one list to filter and draw."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
from markupsafe import Markup

from trajeval.display.figures import Cause, Contrast
from trajeval.display.templating import draw
from trajeval.display.verdicts import RUN_BADGES, Badge, gist, run_verdict
from trajeval.display.words import ResultData, as_text, run_name, spoken

_CHANGE_BADGES = {"broken": Badge("↓", "Broken", "red"), "fixed": Badge("↑", "Fixed", "green")}
_COLUMNS = {"Task class": "task_class", "Model": "model", "Evaluator": "evaluator"}
_SEARCHED = ("id", "task_id", "question", "answer", "agent_trajectory", "reasoning")


@dataclass
class RunList:
    """What the explorer and the HTML file list.

    Attributes:
        statuses: For each result, a key of `badges`, which are in the order that the list shows them.
        causes: They point into `results`.
        peers: For a place in the list, the runs to set beside it, each with a label.
    """

    results: Sequence[ResultData]
    statuses: Sequence[str]
    badges: Mapping[str, Badge]
    causes: Sequence[Cause]
    name: Callable[[int], str]
    gist: Callable[[int], str]
    peers: Callable[[int], list[tuple[str, ResultData]]]
    noun: str

    @cached_property
    def order(self) -> list[int]:
        """What went wrong comes first."""
        rank = {status: place for place, status in enumerate(self.badges)}
        return sorted(range(len(self.results)), key=[rank[status] for status in self.statuses].__getitem__)

    @cached_property
    def facets(self) -> dict[str, dict[str, set[int]]]:
        """For each filter that could narrow the list, the places that have each of its values, commonest first."""
        facets: dict[str, dict[str, set[int]]] = {name: {} for name in ("Verdict", *_COLUMNS, "Finding")}
        for place, result in enumerate(self.results):
            facets["Verdict"].setdefault(self.badges[self.statuses[place]].label, set()).add(place)
            for name, key in _COLUMNS.items():
                if (value := result.get(key)) is not None:
                    facets[name].setdefault(as_text(value), set()).add(place)
            for finding in result.get("findings") or ():
                facets["Finding"].setdefault(spoken(finding["kind"]), set()).add(place)
        return {
            name: dict(sorted(values.items(), key=lambda item: (-len(item[1]), item[0])))
            for name, values in facets.items()
            if any(len(places) < len(self.results) for places in values.values())
        }

    @cached_property
    def _texts(self) -> list[str]:
        return [_searchable([result.get(key) for key in _SEARCHED]) for result in self.results]

    def select(self, within: Sequence[Collection[int]], text: str = "") -> list[int]:
        """The places that are in each of the collections and hold each word of the text."""
        places = self.order
        for allowed in within:
            places = [place for place in places if place in allowed]
        for word in text.split():
            escaped = _searchable(word)[1:-1]
            places = [place for place in places if escaped in self._texts[place]]
        return places

    def draw(self, place: int) -> Markup:
        result = self.results[place]
        about = [as_text(result[key]) for name, key in _COLUMNS.items() if name in self.facets and result.get(key)]
        return draw("overview", "run", self.badges[self.statuses[place]], self.name(place), about, self.gist(place))


def _searchable(value: object) -> str:
    return msgspec.json.encode(value).decode().casefold()


def report_runs(results: Sequence[ResultData], causes: Sequence[Cause]) -> RunList:
    def trials(place: int) -> list[tuple[str, ResultData]]:
        own = results[place]
        key = "task_id" if own.get("task_id") is not None else "question"
        task, evaluator = own.get(key), own.get("evaluator")
        same = [
            at for at, other in enumerate(results) if other.get(key) == task and other.get("evaluator") == evaluator
        ]
        return [] if task is None else [(run_name(results[at], at), results[at]) for at in same]

    statuses = [run_verdict(result) for result in results]
    badges: dict[str, Badge] = {str(verdict): badge for verdict, badge in RUN_BADGES.items()}
    return RunList(
        results,
        statuses,
        badges,
        causes,
        lambda place: run_name(results[place], place),
        lambda place: gist(results[place]),
        trials,
        "run",
    )


def changed_tasks(contrast: Contrast, results: Sequence[ResultData], baseline: Sequence[ResultData]) -> RunList:
    """Each task stands as one of its new runs: a failing one if it broke, a passing one if it was fixed."""
    changes = contrast.changes
    shown = [
        min(change.after, key=lambda run: (results[run].get("passed") is not (change.kind == "fixed"), run))
        for change in changes
    ]
    task_of = {run: place for place, change in enumerate(changes) for run in change.after}
    causes = [
        Cause(cause.label, sorted({task_of[run] for run in cause.runs if run in task_of})) for cause in contrast.causes
    ]

    def both_sides(place: int) -> list[tuple[str, ResultData]]:
        sides = ("Baseline", baseline, changes[place].before), ("Now", results, changes[place].after)
        return [(f"{side}: {run_name(own[run], run)}", own[run]) for side, own, runs in sides for run in runs]

    def name(place: int) -> str:
        task = str(changes[place].task)
        return f"Task {task}" if task.isdigit() else task

    def story(place: int) -> str:
        """For a fixed task, what used to go wrong."""
        before = [baseline[run] for run in changes[place].before] if baseline and changes[place].kind == "fixed" else []
        failure = next((result for result in before if result.get("passed") is False), None)
        return gist(results[shown[place]]) if failure is None else f"Was: {gist(failure)}"

    statuses = [change.kind for change in changes]
    chosen = [results[run] for run in shown]
    return RunList(chosen, statuses, _CHANGE_BADGES, causes, name, story, both_sides, "task")
