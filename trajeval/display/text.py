"""A result in a few lines of plain text, for `print`."""

from trajeval.display.verdicts import RUN_BADGES, headline, run_verdict
from trajeval.display.words import ResultData, clip, one_line, printable, reference_steps, step_text


def score_line(result: ResultData) -> str:
    """The evaluator and its score, as in "trajectory score 0.67"."""
    score = result.get("score")
    return " ".join(filter(None, [result.get("evaluator"), None if score is None else f"score {score:.2f}"]))


def summarise_result(result: ResultData) -> str:
    scored_by = score_line(result)
    lines = [f"{RUN_BADGES[run_verdict(result)].label}. {headline(result)}" + (f" ({scored_by})" if scored_by else "")]
    if result.get("reasoning"):
        lines.append(clip(result["reasoning"], 1200))
    first = result.get("first_error")
    if first is not None and first < len(result["agent_trajectory"]):
        lines.append(f"  {f'step {first + 1}:':<10} {one_line(step_text(result['agent_trajectory'][first]), 160)}")
        expected = reference_steps(result)
        paired = [
            index for row in result.get("steps") or [] if row["prediction"] == first for index in row["reference"]
        ]
        lines += [f"  reference: {one_line(step_text(expected[index]), 160)}" for index in paired[:3]]
    return printable("\n".join(lines))
