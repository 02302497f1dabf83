"""The words and signs for each verdict, and the one line that sums a result up."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from trajeval.display.words import ResultData, counted, evaluator_name, name_steps, spoken

type RunVerdict = Literal["failed", "lucky", "undecided", "error", "unscored", "measured", "passed"]
type Tone = Literal["red", "orange", "amber", "green", "blue", "purple", "grey"]

_MEASURING = frozenset({"efficiency", "rouge", "rubric", "step_similarity"})
_CERTAIN = 0.9
_WORTH_NAMING = 0.15


class Badge(NamedTuple):
    """A verdict always has a sign and a word, so that colour is never the only cue."""

    sign: str
    label: str
    tone: Tone


RUN_BADGES: dict[RunVerdict, Badge] = {
    "failed": Badge("✗", "Failed", "red"),
    "lucky": Badge("!", "Lucky", "amber"),
    "undecided": Badge("?", "Undecided", "blue"),
    "error": Badge("⊘", "Error", "purple"),
    "unscored": Badge("–", "Not scored", "grey"),
    "measured": Badge("≈", "Measured", "grey"),
    "passed": Badge("✓", "Passed", "green"),
}
STEP_BADGES = {
    "match": Badge("✓", "Match", "green"),
    "mismatch": Badge("✗", "Wrong", "red"),
    "propagated": Badge("↳", "Inherited", "orange"),
    "unsure": Badge("?", "Unsure", "blue"),
    "failed": Badge("⊘", "Call failed", "purple"),
    "out_of_order": Badge("⇅", "Out of order", "amber"),
    "extra": Badge("+", "Extra", "grey"),
    "missing": Badge("−", "Missing", "amber"),
}
FAULT = Badge("✗", "Fault", "red")
CONCERN = Badge("!", "Concern", "amber")
FIRST_ERROR = Badge("✗", "First error", "red")
SOURCE = Badge("◆", "Source", "blue")
_CHECK_BADGES = {
    **dict.fromkeys(("pass", "kept", "met", "correct", "absent"), STEP_BADGES["match"]),
    **dict.fromkeys(("fail", "broken", "not_met", "wrong", "present"), FAULT),
    **dict.fromkeys(("concern", "partial"), CONCERN),
    **STEP_BADGES,
}


def first_error_badge(probability: float | None) -> Badge:
    return FIRST_ERROR._replace(label=f"Most likely first error · {probability:.0%}") if probability else FIRST_ERROR


def check_badge(verdict: str) -> Badge:
    """The badge for a rule, a dimension of a call or a judge's criterion."""
    return _CHECK_BADGES.get(verdict, RUN_BADGES["unscored"])._replace(label=spoken(verdict).capitalize())


def run_verdict(result: ResultData) -> RunVerdict:
    status, passed = result.get("status"), result.get("passed")
    if status != "scored":
        return "error" if status == "error" else "unscored"
    if passed is not None:
        return "passed" if passed else "lucky" if result.get("outcome") else "failed"
    only_a_score = result.get("score") is not None and not result.get("steps")
    return "measured" if only_a_score or evaluator_name(result) in _MEASURING else "undecided"


def rival_suspects(result: ResultData) -> dict[int, float]:
    """The other steps that may well be the first error, with their probabilities."""
    rivals = (result.get("suspects") or [])[1:]
    return {rival["step"]: rival["probability"] for rival in rivals if rival["probability"] >= _WORTH_NAMING}


def doubt(result: ResultData) -> float | None:
    """The probability of the first error, where it is low enough to mention."""
    suspects = result.get("suspects")
    return suspects[0]["probability"] if suspects and suspects[0]["probability"] < _CERTAIN else None


def headline(result: ResultData) -> str:
    """What follows the verdict's badge, as in "First error at step 3, inherited by step 4"."""
    verdict = run_verdict(result)
    blame = _blame(result)
    if verdict == "failed":
        return blame.capitalize() or ("The outcome is wrong" if result.get("outcome") is False else "A check failed")
    if verdict == "passed":
        return _why_passed(result)
    if verdict == "undecided" and (unsure := _steps_judged(result, "unsure")):
        return f"Nothing confirms or contradicts {name_steps(unsure)}"
    score = "" if result.get("score") is None else f"Scored {result['score']:.2f}, "
    opening = {
        "lucky": "Right outcome by a faulty path",
        "undecided": "Neither a pass nor a failure could be shown",
        "error": "The evaluation did not finish",
        "unscored": "This run could not be scored",
        "measured": f"{score}with no pass or fail" if score else "Figures only, with no pass or fail",
    }[verdict]
    return f"{opening}: {blame}" if blame else opening


def _steps_judged(result: ResultData, verdict: str) -> list[int]:
    rows = result.get("steps") or []
    return [row["prediction"] for row in rows if row["verdict"] == verdict and row["prediction"] is not None]


def _blame(result: ResultData) -> str:
    first = result.get("first_error")
    if first is None:
        return ""
    if rivals := rival_suspects(result):
        return f"first error most likely step {first + 1}, possibly step {' or '.join(str(s + 1) for s in rivals)}"
    place = f"first error {'at' if doubt(result) is None else 'most likely at'} step {first + 1}"
    heirs = set(spoiled_by(result, first)).intersection(_steps_judged(result, "propagated"))
    return f"{place}, carried into {name_steps(heirs)}" if heirs else place


def spoiled_by(result: ResultData, step: int) -> list[int]:
    """The steps that a wrong value of this one reached, directly or not."""
    reached = {step}
    for row in result.get("steps") or []:
        if row["prediction"] is not None and not reached.isdisjoint(row.get("caused_by") or ()):
            reached.add(row["prediction"])
    return sorted(reached - {step})


def _why_passed(result: ResultData) -> str:
    rows, concerns = result.get("steps") or [], len(result.get("findings") or [])
    if concerns:
        return f"Nothing blocks, with {counted(concerns, 'concern')}"
    if rows and all(row["verdict"] == "match" and row["reference"] for row in rows):
        return "Every step matches the reference"
    return "Right outcome, and no fault on the way" if result.get("outcome") else "No fault found"


def main_finding(result: ResultData) -> Mapping[str, Any] | None:
    """The finding behind the first error, or else the first that blocks."""
    blocking = [finding for finding in result.get("findings") or [] if finding["blocking"]]
    return min(blocking, key=lambda finding: finding["step"] != result.get("first_error"), default=None)


def gist(result: ResultData) -> str:
    """One sentence on a run, for a list."""
    if finding := main_finding(result):
        return str(finding["message"])
    return (result.get("status") != "scored" and result.get("reasoning")) or headline(result)
