"""What an agent did after a call failed."""

from collections import Counter

from trajeval.analysis.path.run import Run, share


def recovery_rates(run: Run) -> dict[str, float | None]:
    """The four rates of SciAgentGym, from each failed call and the call after it."""
    counts: Counter[str] = Counter()
    for failed, following in _next_calls(run).items():
        worked = following not in run.failures
        before, after = run.signature(failed), run.signature(following)
        if run.calls[failed].name != run.calls[following].name:
            move = "switched"
        elif before is None or after is None:
            continue  # Without arguments, a retry cannot be told from a change.
        else:
            move = "repeated" if before == after else "tuned"
        counts.update(["all", move] + [f"{move} well"] * worked)
    stuck = counts["repeated"] - counts["repeated well"]
    return {
        "adaptation": share(counts["all"] - counts["repeated"], counts["all"]),
        "tuning": share(counts["tuned well"], counts["tuned"]),
        "switching": share(counts["switched well"], counts["switched"]),
        "loop_escape": share(counts["all"] - stuck, counts["all"]),
    }


def _next_calls(run: Run) -> dict[int, int]:
    """For each failure, the first call made in knowledge of it, which one issued alongside it was not."""
    following: dict[int, int] = {}
    waiting: list[int] = []
    for step, call in run.calls.items():
        if waiting and run.turn_of[step] != run.turn_of[waiting[-1]]:
            batch = [step]
            while call.group is not None and run.turn_of.get(batch[-1] + 1) == run.turn_of[step]:
                batch.append(batch[-1] + 1)
            by_signature = {run.signature(one): one for one in reversed(batch)}
            by_name = {run.calls[one].name: one for one in reversed(batch)}
            for failed in waiting:
                same_tool = by_name.get(run.calls[failed].name, step)
                signature = run.signature(failed)
                following[failed] = by_signature.get(signature, same_tool) if signature else same_tool
            waiting = []
        if step in run.failures:
            waiting.append(step)
    return following
