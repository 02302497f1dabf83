"""Prose runs as people write them, through the whole evaluator."""

import pytest

from trajeval import load_evaluator

JARS = {
    "question": "A crate holds 14 jars and there are 6 crates. 9 jars break. The rest sell for 3 euros each. Revenue?",
    "steps": ["There are 6 * 14 = 84 jars", "84 - 9 = 75 jars are whole", "They sell for 75 * 3 = 225 euros"],
    "answer": "225",
}
HOPS = {
    "question": "In which country was the director of Inception born?",
    "steps": [
        "Inception was directed by Christopher Nolan.",
        "Christopher Nolan was born in London.",
        "London is in England.",
    ],
    "answer": "England",
}
ALGEBRA = {"steps": ["Let x be the price.", "2x + 6 = 20", "2x = 14", "x = 7"], "answer": "7"}
OFF, TEST, REPLACE, ON = SOCKET = [
    "Switch off the breaker",
    "Confirm with a tester that the wires are dead",
    "Replace the socket",
    "Switch the breaker back on",
]
HEAT, SIFT, BEAT, BAKE = "Preheat the oven to 180 C", "Sift the flour", "Beat the eggs", "Bake for 25 minutes"
CAKE = [HEAT, {"any_order": [SIFT, BEAT]}, {"text": "Add 5 g of salt", "optional": True}, BAKE]


def judge(run, task, answer=None, **options):
    task = {"steps": task} if isinstance(task, list) else task
    reference = {"agent_trajectory": task["steps"], "answer": task.get("answer")}
    case = {"question": task.get("question"), "agent_trajectory": run, "answer": answer, "reference": reference}
    return load_evaluator("trajectory", **options).invoke(case)


def verdicts(result):
    return [row["verdict"] for row in result["steps"] if row["prediction"] is not None]


SOUND = {
    "hops in other words": (["The director of Inception is Christopher Nolan.", "Nolan's birthplace is London."], HOPS),
    "hops merged": (["Inception was directed by Christopher Nolan, born in London.", "London is in England."], HOPS),
    "a slip taken back": (["6 * 14 = 74. Wait, that is wrong: 6 * 14 = 84.", *JARS["steps"][1:]], JARS),
    "a slip taken back a step later": (["6 * 14 = 74.", "Oops, 6 * 14 = 84.", *JARS["steps"][1:]], JARS),
    "another unknown": (["Call the price p.", "2p + 6 = 20", "p + 3 = 10", "p = 7"], ALGEBRA),
    "instructions merged": ([f"{OFF} and confirm with a tester that the wires are dead", REPLACE, ON], SOCKET),
    "an instruction split": (["Open the lid", "Add the water"], ["Open the lid and add the water"]),
    "an extra instruction": (["Gather your tools", *SOCKET], SOCKET),
    "the first person": (["First, I will switch off the breaker.", TEST, "Then I replace the socket.", ON], SOCKET),
    "a group in another order": ([HEAT, BEAT, SIFT, BAKE], CAKE),
    "facts in another order": (
        ["The Nile is 6650 km long.", "The Amazon is 6400 km long."],
        ["The Amazon is 6400 km long.", "The Nile is 6650 km long."],
    ),
    "an operator that the question defines": (
        ["1*2 = 3"],
        {"question": "Let a*b = a^2 + b. What is 1*2?", "steps": ["It is 1^2 + 2 = 3"], "answer": "3"},
    ),
}


@pytest.mark.parametrize(("run", "task"), SOUND.values(), ids=SOUND)
def test_a_sound_run_passes(run, task):
    result = judge(run, task, task.get("answer") if isinstance(task, dict) else None)
    assert (result["passed"], result["first_error"]) == (True, None)


WRONG = {
    "first hop": (
        ["I recall that Steven Spielberg made it.", "Spielberg comes from Cincinnati.", "Cincinnati is in the USA."],
        *(HOPS, "USA", 0, "Steven Spielberg"),
    ),
    "second hop": (
        ["The man behind Inception is Christopher Nolan.", "His birthplace is Chicago.", "Chicago is in the USA."],
        *(HOPS, "USA", 1, "Chicago"),
    ),
    "last hop": (
        ["The man behind Inception is Christopher Nolan.", "His birthplace is London.", "London is in Canada."],
        *(HOPS, "Canada", 2, "Canada"),
    ),
    "only the answer": (HOPS["steps"], HOPS, "France", 2, "France"),
    "wrong operation": (
        ["Let me think about how to approach this.", "6 * 14 = 84 jars", "Adding gives 84 + 9 = 93.", "93 * 3 = 279"],
        *(JARS, "279", 2, "in another way"),
    ),
    "misread given": (
        ["A crate holds 41 jars.", "6 * 41 = 246", "246 - 9 = 237", "237 * 3 = 711"],
        JARS,
        "711",
        0,
        "41",
    ),
    "no working": (["Six crates make 84 jars.", "After nine break, 73 remain.", "That is 219."], JARS, "219", 1, "73"),
    "stops early": (JARS["steps"][:2], JARS, "75", 1, "225"),
    "algebra": (["Call the price p.", "2p + 6 = 20", "2p = 26", "p = 13"], ALGEBRA, "13", 2, "26"),
    "swapped instructions": ([OFF, REPLACE, TEST, ON], SOCKET, None, 1, "comes before"),
    "reversed instruction": (["Switch on the breaker", TEST, REPLACE, ON], SOCKET, None, 0, '"on"'),
    "first instruction missing": (SOCKET[1:], SOCKET, None, 0, "goes on without"),
    "last instruction missing": (SOCKET[:3], SOCKET, None, 2, "ends without"),
    "member of a group missing": ([HEAT, BEAT, BAKE], CAKE, None, 2, SIFT),
    "member of a group late": ([HEAT, BEAT, BAKE, SIFT], CAKE, None, 2, SIFT),
    "optional step done wrongly": ([HEAT, SIFT, BEAT, "Add 50 g of salt", BAKE], CAKE, None, 3, "50 g"),
    "a repeat missing": (["Lather it", "Rinse it", "Rinse it"], ["Lather it", "Rinse it"] * 2, None, 2, "Lather"),
    "Chinese": (["关闭电源", "更换灯泡"], ["关闭电源", "等待冷却", "更换灯泡"], None, 1, "等待冷却"),
    "Russian": (["Париж стоит на реке Темза"], ["Париж стоит на реке Сена"], None, 0, "Темза"),
}


@pytest.mark.parametrize(("run", "task", "answer", "step", "says"), WRONG.values(), ids=WRONG)
def test_the_first_error_is_blamed_with_its_evidence(run, task, answer, step, says):
    result = judge(run, task, answer)
    assert (result["passed"], result["first_error"]) == (False, step)
    assert says in result["reasoning"]


LUCKY = {
    "wrong hop": ([HOPS["steps"][0], "Christopher Nolan was born in Leeds.", "Leeds is in England."], HOPS, 1),
    "miscopied operand": (["I count 6 * 17 = 102 of them in all", *JARS["steps"][1:]], JARS, 0),
    "misquoted given": (["A crate holds 41 jars.", *JARS["steps"]], JARS, 0),
    "wrong equation": (["Let x be the price.", "2x + 6 = 20", "2x = 26", "x = 7"], ALGEBRA, 2),
    "announces another answer": ([*JARS["steps"], "The answer is 252"], JARS, 3),
}


@pytest.mark.parametrize(("run", "task", "step"), LUCKY.values(), ids=LUCKY)
def test_a_right_answer_does_not_excuse_a_wrong_step(run, task, step):
    result = judge(run, task, task["answer"])
    assert (result["outcome"], result["passed"], result["first_error"]) == (True, False, step)


@pytest.mark.parametrize(
    ("run", "task"),
    [
        (["Turn the breaker off", "Use a tester to make sure no wire is live", REPLACE, ON], SOCKET),
        (["All jars bring 6 * 14 * 3 = 252", "9 * 3 = 27 is lost", "252 - 27 = 225 euros"], JARS | {"answer": None}),
    ],
)
def test_without_an_answer_what_nothing_confirms_is_undecided(run, task):
    result = judge(run, task)
    assert (result["passed"], result["first_error"]) == (None, None)


def test_a_step_with_a_figure_from_nowhere_is_not_a_match():
    result = judge([JARS["steps"][0], "With 11 gone, 75 jars are whole", JARS["steps"][2]], JARS, "225")
    assert verdicts(result) == ["match", "unsure", "match"]


def test_an_error_reaches_only_the_steps_that_build_on_it():
    task = {
        "question": "Ann buys 4 pens at $15 and 3 books at $20. What does she pay?",
        "steps": ["Pens cost 4 * 15 = 60", "Books cost 3 * 20 = 60", "She pays 60 + 60 = 120"],
        "answer": "120",
    }
    result = judge(["Pens cost 4 * 15 = 50", "Books cost 3 * 20 = 60", "She pays 50 + 60 = 110"], task, "110")
    assert verdicts(result) == ["mismatch", "match", "propagated"]
    assert result["steps"][2]["caused_by"] == [0]


def test_a_wrong_name_is_followed_from_hop_to_hop():
    run = [HOPS["steps"][0], "Christopher Nolan was born in Chicago.", "Chicago is in the USA."]
    assert verdicts(judge(run, HOPS, "USA")) == ["match", "mismatch", "propagated"]


def test_no_step_after_false_arithmetic_or_equal_to_the_reference_is_a_suspect():
    result = judge([JARS["steps"][0], "84 - 9 = 71 are left", "71 + 3 = 74 euros", "So it is 74"], JARS, "74")
    assert result["suspects"] == [{"step": 1, "probability": 1.0}]


def test_doubt_is_shared_among_suspects():
    suspects = judge(["Take the jars as one lot.", "84 + 9 = 93", "93 * 3 = 279", "So 279"], JARS, "279")["suspects"]
    chances = [suspect["probability"] for suspect in suspects]
    assert len(chances) > 1
    assert chances == sorted(chances, reverse=True)
    assert 0.5 < sum(chances) <= 1.001


def test_one_error_among_a_thousand_steps_is_found():
    expected = [f"Crate {n} holds {7 * n + 1000} + 13 = {7 * n + 1013} jars" for n in range(1000)]
    run = [step.replace("holds", "contains") for step in expected]
    run[700] = "Crate 700 contains 5900 - 13 = 5887 jars"
    assert judge(run, {"steps": expected, "answer": "1"}, "2")["first_error"] == 700


def test_embeddings_are_fetched_in_one_call():
    class Counting:
        calls = 0

        def embed_documents(self, texts):
            self.calls += 1
            return [[1.0, len(text)] for text in texts]

    embeddings = Counting()
    assert judge(["6 * 14 = 74 jars", "74 - 9 = 65"], JARS, "65", embeddings=embeddings)["first_error"] == 0
    assert embeddings.calls == 1


@pytest.mark.parametrize(("name", "exact"), [("mr_gsm8k", 0.5), ("bbm_tracking", 0.9), ("processbench_math", 0.3)])
def test_accuracy_on_a_sample_of_the_public_data(labelled, name, exact):
    evaluator = load_evaluator("trajectory")
    hits = {True: [], False: []}
    for case in labelled(f"reasoning/{name}")[::3]:
        label = case.pop("label")
        hits[label["correct"]].append(evaluator.invoke(case)["first_error"] == label["first_error"])
    assert sum(hits[False]) >= exact * len(hits[False])
    assert sum(hits[True]) >= 0.95 * len(hits[True])


def test_a_slip_that_is_dropped_without_a_word_is_still_luck():
    result = judge(["6 * 14 = 74.", *JARS["steps"]], JARS, JARS["answer"])
    assert (result["outcome"], result["passed"], result["first_error"]) == (True, False, 0)
