import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.loopback import default_reply
from trajeval import draft_recipe, load_evaluator
from trajeval.judge.view import BYTES_PER_TOKEN, fit, line


def long_run(steps=40):
    calls = [
        {"name": "read_page", "args": {"page": page}, "output": f"{'lorem ' * 150}MIDDLE-{page} {'ipsum ' * 150}"}
        for page in range(1, steps + 1)
    ]
    return {"question": "Summarise the pages.", "answer": "They are filler.", "agent_trajectory": calls}


def sent(request):
    return "".join(message["content"] for message in request["messages"])


def test_a_short_run_is_sent_whole(serve):
    server = serve()
    result = load_evaluator("rubric", llm=server.model()).invoke(long_run(3))
    assert all(f"MIDDLE-{page} " in sent(server.requests[0]) for page in (1, 2, 3))
    assert "abridged" not in result["details"] and "show_steps" not in sent(server.requests[0])


def test_the_judge_gets_a_skeleton_and_then_the_steps_that_it_asks_for(serve):
    server = serve({"show_steps": [17, 999]}, default_reply)
    result = load_evaluator("rubric", llm=server.model(), token_budget=4000).invoke(long_run())
    first, second = map(sent, server.requests)
    assert len(re.findall(r"^step \d+: .*bytes left out", first, re.M)) == 40
    assert "MIDDLE-17 " not in first and "MIDDLE-17 " in second
    assert max(len(first), len(second)) <= 4000 * BYTES_PER_TOKEN
    assert result["details"]["abridged"]["steps"] == [step for step in range(40) if step != 16]
    assert "39 of the lines in shortened form" in result["reasoning"]
    assert (result["score"], result["metrics"]["judge_tokens"], result["metrics"]["judge_requests"]) == (0.75, 240, 2)


def test_a_step_with_a_finding_is_sent_in_full(serve):
    server, case = serve(), long_run()
    case["reference"] = [{"name": "read_page"}] * 39
    case["agent_trajectory"][20]["name"] = "delete_page"
    load_evaluator("trajectory", llm=server.model(), token_budget=5000).invoke(case)
    assert re.findall(r"MIDDLE-\d+", sent(server.requests[0])) == ["MIDDLE-21"]


def test_a_draft_from_a_shortened_run_says_so(serve):
    with pytest.warns(UserWarning, match="40 of the lines in shortened form"):
        draft_recipe(long_run(), llm=serve().model(), token_budget=4000)


def test_a_judge_that_keeps_asking_ends_in_an_error(serve):
    server = serve({"show_steps": [1]})
    result = load_evaluator("rubric", llm=server.model(), token_budget=4000).invoke(long_run())
    assert (result["status"], len(server.requests)) == ("error", 3)


def test_a_run_whose_skeleton_does_not_fit_is_refused_with_the_budget_that_would(serve):
    server = serve()
    result = load_evaluator("rubric", llm=server.model(), token_budget=1000).invoke(long_run(200))
    assert (result["status"], server.requests) == ("error", [])
    needed = int(re.search(r"about (\d+) tokens", result["reasoning"])[1])
    assert load_evaluator("rubric", llm=server.model(), token_budget=needed).invoke(long_run(200))["score"] == 0.75


@given(
    st.lists(st.tuples(st.text(max_size=9), st.integers(1, 400), st.booleans()), max_size=12), st.integers(350, 3000)
)
def test_every_line_is_there_within_the_budget_and_every_cut_is_reported(items, budget):
    lines = [line(f"step {n}", text * times, n, matters) for n, (text, times, matters) in enumerate(items)]
    view = fit(lines, "Grade.", budget, [[0]])
    shown = view.text.splitlines()
    assert len(view.text.encode()) <= budget * BYTES_PER_TOKEN
    cut = [item.step for item, text in zip(lines, shown, strict=True) if not text.endswith(item.content.decode())]
    assert cut == view.abridged_steps == [n for n, text in enumerate(shown) if "bytes left out" in text]
