"""Small runs whose verdicts are beyond doubt."""

import json

from trajeval import evaluate


def refund(amount):
    return [{"name": "issue_refund", "args": {"amount": amount}, "output": "Done"}]


def run(task_id, amount=5, **columns):
    """Passes with the amount 5."""
    return {"task_id": task_id, "agent_trajectory": refund(amount), "reference": refund(5), **columns}


def task(task_id, amount=5, **columns):
    return {"task_id": task_id, "question": f"Refund order {task_id}.", "agent_trajectory": refund(amount), **columns}


def write_lines(path, lines):
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines), "utf-8")
    return path


def quietly(*arguments, **options):
    return evaluate(*arguments, progress=False, **options)


def values(report, key):
    return [result.get(key) for result in report.results]
