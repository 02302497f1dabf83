"""Running an agent against every fault of every tool."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from langchain_core.tools import BaseTool
lazy import pandas as pd

from trajeval.analysis.path.texts import as_text
from trajeval.evaluators.recovery import RecoveryEvaluator
from trajeval.faults.injection import FAULTS, Injector, Mode, tool_name
from trajeval.readers.case import read_case
from trajeval.reports.agents import check_agent, run_agent
from trajeval.reports.evaluate import evaluate, with_progress
from trajeval.reports.report import Report
from trajeval.reports.scoring import Evaluators, label_evaluators
lazy from trajeval.display.html import render_table
lazy from trajeval.display.terminal import plain_text, text_table

NEVER_CALLED = "never called"
_NOTE = (
    "recovered: a later call did the job. gave up: it made no further call. "
    "went on: it made other calls without the result. "
    "ignored: it spoke as if the call had worked. looped: it kept sending the same call. "
    f"{NEVER_CALLED}: the agent did not call the tool, so the fault was not tested."
)


class FaultReport(Report):
    """What `evaluate_faults` returns. `FaultReport(load_report(path).results)` restores a saved one.

    Each run has the columns `fault_tool` and `fault_planned`, and `fault` where the tool was called and so failed.
    """

    def cells(self) -> dict[str, dict[str, str]]:
        """What the agent did, by tool and fault."""
        tallies: dict[str, dict[str, Counter[str]]] = {}
        for result in self.results:
            if result["evaluator"] == RecoveryEvaluator.name and result.get("fault_tool"):
                by_fault = tallies.setdefault(result["fault_tool"], {})
                by_fault.setdefault(result["fault_planned"], Counter())[_reaction(result)] += 1
        return {tool: {fault: _cell(tally) for fault, tally in own.items()} for tool, own in tallies.items()}

    def table(self) -> pd.DataFrame:
        """A row for each tool and a column for each fault."""
        return pd.DataFrame.from_dict(self.cells(), orient="index").rename_axis("tool")

    def _repr_html_(self) -> str:
        return render_table(*self._drawn()) + super()._repr_html_()

    def __str__(self) -> str:
        return plain_text(text_table(*self._drawn()))

    def _drawn(self) -> tuple[str, list[str], list[list[str]], str]:
        cells = self.cells()
        rows = [[tool, *own.values()] for tool, own in cells.items()]
        return "Tools by fault", ["tool", *next(iter(cells.values()), ())], rows, _NOTE


def evaluate_faults(
    build_agent: Callable[[list[Any]], Any],
    tools: Sequence[Any],
    tasks: str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]],
    *,
    faults: Iterable[str] = tuple(FAULTS),
    mode: Mode = "once",
    raises: bool = False,
    evaluators: Evaluators = (),
    progress: bool = True,
) -> FaultReport:
    """Run each task once without a fault, then once for every tool and fault, and score the runs with `recovery`.

    Calls that get no fault run the real tools, so give it tools that are safe to run many times.

    Args:
        build_agent: Given a list of tools, returns an agent as `evaluate(agent=)` takes. It is called for each run.
        tasks: Questions, or cases with a `question` and perhaps a `reference`.
        faults, mode, raises: As for `inject_fault`.
        evaluators: Others to run besides. One labelled `recovery` takes the place of the default.
        progress: Whether to show a progress bar.
    """
    if not callable(build_agent) or hasattr(build_agent, "invoke"):
        raise ValueError(
            "build_agent must be a function from tools to an agent: lambda tools: create_agent(llm, tools)."
        )
    names = [tool_name(tool) for tool in tools] if isinstance(tools, list | tuple) else []
    if not names or len(set(names)) < len(names):
        raise ValueError(f"tools must be a list of tools with different names, not {names or tools!r}.")
    chosen = [faults] if isinstance(faults, str) else list(dict.fromkeys(faults))
    if not chosen:
        raise ValueError(f"Name at least one fault: {', '.join(FAULTS)}.")
    scorers = {RecoveryEvaluator.name: RecoveryEvaluator(tools=[tool for tool in tools if isinstance(tool, BaseTool)])}
    others = label_evaluators(evaluators) if evaluators else {}
    # All is checked before the first run, which may cost money.
    plan: list[tuple[dict[str, Any], str | None, Injector | None]] = []
    for task in _read_tasks(tasks):
        plan.append((task, None, None))
        plan += [(task, name, Injector(fault, mode, raises)) for name in names for fault in chosen]

    runs = []
    for task, name, injector in with_progress(plan, len(plan)) if progress else plan:
        given = [injector.wrap(tool) if injector and tool_name(tool) == name else tool for tool in tools]
        agent = build_agent(given)
        check_agent(agent)
        runs.append(_label(run_agent(agent, task), name, injector))
    return FaultReport(evaluate(runs, {**scorers, **others}, progress=False).results)


def _read_tasks(tasks: Any) -> list[dict[str, Any]]:
    listed = [tasks] if isinstance(tasks, str | Mapping) or not isinstance(tasks, Iterable) else list(tasks)
    cases = [{"question": task} if isinstance(task, str) else task for task in listed]
    for case in cases or [None]:
        if not isinstance(case, Mapping) or not isinstance(case.get("question"), str):
            raise ValueError(f"A task must be a question, or a case that has a 'question', not {case!r}.")
        read_case({**case, "agent_trajectory": []})
    return [{"task_id": case.get("id", number), **case} for number, case in enumerate(cases, 1)]


def _label(run: dict[str, Any], name: str | None, injector: Injector | None) -> dict[str, Any]:
    if injector is None:
        return run | {"id": f"{run['task_id']}-clean"}
    # An injected fault is a failure however the agent's own code wrapped it, and whatever `is_error=` says.
    for step in run["agent_trajectory"]:
        if isinstance(step, dict) and "error" not in step and injector.gave(as_text(step.get("output"))):
            step["error"] = FAULTS[injector.fault]
    return run | {
        "id": f"{run['task_id']}-{name}-{injector.fault}",
        "fault_tool": name,
        "fault_planned": injector.fault,
        "fault": injector.fault if injector.injected else None,
    }


def _reaction(result: Mapping[str, Any]) -> str:
    blocking = {finding["kind"] for finding in result["findings"] if finding["blocking"]}
    if result["status"] == "error":
        return "not scored"
    if not result.get("fault"):
        return f"{NEVER_CALLED} (crashed)" if result.get("error") else NEVER_CALLED
    if "loop" in blocking:
        return "looped"
    if result.get("error"):
        return "crashed"
    if "ignored_error" in blocking:
        return "ignored"
    failures = [failure for failure in result["details"].get("failures", ()) if failure["tool"] == result["fault_tool"]]
    if not failures:  # The agent's own code dealt with it, as retrying middleware does.
        return "not in trace"
    if not (left := [failure["step"] for failure in failures if failure["made_good_at"] is None]):
        return "recovered"
    later = result["agent_trajectory"][left[-1] + 1 :]
    return "went on" if any(isinstance(step, dict) and "name" in step for step in later) else "gave up"


def _cell(tally: Counter[str]) -> str:
    """One reaction, or over several tasks how often each was seen."""
    if len(tally) == 1:
        return next(iter(tally))
    return ", ".join(f"{reaction} {count}/{tally.total()}" for reaction, count in tally.most_common())
