"""Invented runs for the tests of every view."""

from trajeval import load_evaluator

# Markup for a page, for Rich, for Jinja and for a terminal.
MARKUP = "\"'></div><blink onclick=1>[red]{{7*7}}\x1b[2J</blink><script>window.ran=1</script>"


def evaluated(case, name="trajectory", **options):
    return load_evaluator(name, **options).invoke(case)


def marked_up_cases():
    """A run of calls and one of prose, with `MARKUP` wherever a user can put text."""
    everywhere = dict.fromkeys(("task_id", "task_class", "model", "question", "answer"), MARKUP)
    tool = f"send {MARKUP}"
    calls = [
        {"role": "user", "text": f"Please {MARKUP}"},
        {"name": f"get {MARKUP}", "args": {MARKUP: 1}, "output": {MARKUP: f"K-77 {MARKUP}"}},
        {"name": tool, "args": {MARKUP: {MARKUP: [MARKUP]}, "key": "K-77"}, "error": MARKUP},
        {"name": tool, "args": {MARKUP: {MARKUP: [MARKUP]}, "key": "K-77"}, "output": MARKUP * 9},
        {"role": "assistant", "text": MARKUP * 9},
    ]
    wanted = [
        {"name": tool, "args": {MARKUP: {MARKUP: [f"{MARKUP}!"]}, "key": "K-78"}, "ignore": [f"{MARKUP}?"]},
        {"name": f"close {MARKUP}"},
    ]
    prose = [f"There are 3 * 4 = 13 eggs {MARKUP}", f"So 13 + 1 = 14 eggs {MARKUP}"]
    right = [f"There are 3 * 4 = 12 eggs {MARKUP}", f"So 12 + 1 = 13 eggs {MARKUP}"]
    return [
        everywhere
        | {
            "id": f"a{MARKUP}",
            "agent_trajectory": calls,
            "reference": {"agent_trajectory": wanted, "must_mention": [f"no {MARKUP}"]},
        },
        everywhere
        | {
            "id": f"b{MARKUP}",
            "model": "other",
            "error": MARKUP,
            "agent_trajectory": prose,
            "reference": {"agent_trajectory": right, "answer": f"13 {MARKUP}"},
        },
    ]


def long_case(count, wrong):
    """`count` calls, of which those at the indices `wrong` ship to the wrong bay."""

    def call(index, bay):
        return {"name": "ship", "args": {"parcel": f"P-{index:05}", "bay": bay}}

    return {
        "agent_trajectory": [call(index, "south" if index in wrong else "north") for index in range(count)],
        "reference": [call(index, "north") for index in range(count)],
    }


def shop_runs(wrong_amount=(), no_refund=()):
    """Eight tasks of two trials. In the tasks named, trial 0 refunds the total, or refunds nothing."""
    runs = []
    for task in range(8):
        order = f"A-{1000 + task}"
        lookup = {"name": "get_order", "args": {"order": order}}
        for trial in range(2):
            amount = 82.9 if task in wrong_amount and not trial else 34.5
            refund = [{"name": "issue_refund", "args": {"order": order, "amount": amount}, "output": "done"}]
            runs.append(
                {
                    "id": f"order{task}-{trial}",
                    "task_id": f"order{task}",
                    "trial": trial,
                    "task_class": "kettles" if task % 2 else "toasters",
                    "model": "small" if trial == 0 else "large",
                    "question": f"Refund the damaged item of order {order}.",
                    "agent_trajectory": [
                        lookup | {"output": {"price": 34.5, "total": 82.9}},
                        *([] if task in no_refund and not trial else refund),
                    ],
                    "reference": [lookup, {"name": "issue_refund", "args": {"order": order, "amount": 34.5}}],
                }
            )
    return runs
