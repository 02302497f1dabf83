import json

import pandas as pd
import pytest

from tests.loopback import Scripted
from trajeval import calibrate, load_evaluator
from trajeval.display.labels import save_label


def says_yes(case):
    return None if case.answer == "unknown" else case.answer == "yes"


def always_passes(case):
    return True


def runs(*groups):
    return [
        {"agent_trajectory": ["a step here"], "answer": answer, "label": label}
        for count, answer, label in groups
        for _ in range(count)
    ]


def measured(evaluators, cases, **options):
    return calibrate(evaluators, cases, progress=False, **options)


def values(found, *names):
    return [found[name].value for name in names]


def test_labels_give_agreement_kappa_misses_and_false_alarms():
    cases = runs(
        (20, "yes", True),
        (5, "no", {"success": True}),
        (10, "yes", {"correct": False}),
        (15, "no", "FALSE"),
        (10, "unknown", True),
        (3, "yes", None),
    )
    calibration = measured([says_yes, always_passes], cases)
    found = calibration["says_yes"]
    assert values(found, "decided", "agreement", "kappa", "misses", "false_alarms") == pytest.approx(
        [50 / 60, 0.7, 0.4, 0.4, 0.2]
    )
    assert found["misses"][1:] == pytest.approx((0.234, 0.593, 25), abs=0.001)
    assert 0.1 < found["kappa"].low < 0.4 < found["kappa"].high < 0.7
    assert values(calibration["always_passes"], "kappa", "misses", "stability", "caught") == [0, 1, None, None]
    assert len(calibration.disagreements["says_yes"]) == 25


def test_kappa_is_undefined_where_nothing_varies_and_modest_on_few_runs():
    def kappa(*groups):
        return measured(says_yes, runs(*groups))["says_yes"]["kappa"]

    assert kappa((3, "yes", True)).value is None
    assert kappa((1, "no", True), (1, "yes", False)).value == -1
    perfect = kappa((3, "yes", True), (3, "no", False))
    assert perfect.value == 1 and perfect.low < 0.3


def test_an_evaluator_that_names_no_step_has_no_share_of_first_errors():
    cases = runs((2, "no", {"correct": False, "first_error": 0}))
    assert measured(says_yes, cases)["says_yes"]["first_error"].value is None


def test_labels_saved_from_the_widget_are_read(refund, fibonacci, tmp_path):
    evaluator, path = load_evaluator("trajectory"), tmp_path / "labels.jsonl"
    for case, first_error in ((fibonacci, 0), (refund, None), (fibonacci, 2)):
        save_label(evaluator.invoke(case), first_error, path)
    found = measured(evaluator, path)["trajectory"]
    assert (values(found, "agreement", "kappa", "first_error"), found["agreement"].size) == ([1, 1, 1], 2)


def test_it_reads_the_labels_of_the_public_sets(labelled):
    cases = labelled("calls/tau_airline")[::10]
    found = measured("trajectory", cases, verdict="outcome")["trajectory"]
    outcomes = [result["outcome"] for result in load_evaluator("trajectory").batch(cases)]
    agreed = [own == case["label"]["success"] for own, case in zip(outcomes, cases, strict=True) if own is not None]
    assert found["agreement"][::3] == (pytest.approx(sum(agreed) / len(agreed)), len(agreed))


def test_the_first_error_is_held_against_the_label(fibonacci):
    cases = [fibonacci | {"label": {"correct": False, "first_error": step}} for step in (2, 2, 0, None)]
    assert measured("trajectory", cases)["trajectory"]["first_error"][::3] == (pytest.approx(2 / 3), 3)


def test_repeats_measure_stability_and_tokens_and_an_error_is_no_verdict(serve):
    marks = [{"reasoning": "Hm.", "score": mark} for mark in (5, 4, 1, 4, 3)]
    server = serve(*marks, Scripted("Down.", 500))
    judge = load_evaluator("rubric", llm=server.model())
    calibration = measured(judge, runs((3, "yes", {"correct": True, "note": "SECRET"})), repeats=2, max_concurrency=1)
    found = calibration["rubric"]
    assert values(found, "stability", "tokens", "tokens_per_run") == [0.5, 600, 120]
    assert values(found, "errors", "false_alarms") == pytest.approx([1 / 6, 2 / 5])
    assert "SECRET" not in json.dumps(server.requests)
    assert "a score from 0.75" in str(calibration) and "Down." in str(calibration)


def test_repeats_do_not_narrow_an_interval():
    cases = runs((6, "yes", True), (4, "no", True))
    once, thrice = (measured(says_yes, cases, repeats=repeats)["says_yes"]["agreement"] for repeats in (1, 3))
    assert thrice[:3] == pytest.approx(once[:3], abs=0.01)


def test_without_labels_passing_runs_are_broken(refund, fibonacci):
    evaluators = {"ours": "trajectory", "blind": always_passes, "harsh": lambda case: False}
    calibration = measured(evaluators, [refund, fibonacci])
    assert values(calibration["ours"], "originals_passed", "caught_repeat_write", "caught_drop_call") == [0.5, 1, 1]
    assert values(calibration["blind"], "originals_passed", "caught") == [1, 0]
    assert values(calibration["harsh"], "originals_passed", "caught") == [0, None]
    assert "Repeated the call" in str([result["planted"] for result in calibration.disagreements["blind"]])


def test_a_run_labelled_wrong_is_never_broken_and_references_join(refund):
    reference = {"question": refund["question"], "reference": refund.pop("reference")}
    cases = [refund | {"label": True}, refund | {"label": False}]
    found = measured("trajectory", cases, references=[reference], breaks=["drop_call"])["trajectory"]
    assert (found["caught"].value, found["caught"].size, found["misses"].value) == (1, 1, 1)


def test_it_shows_as_a_table_with_names_as_text():
    calibration = measured({"<b>mine</b>": says_yes}, runs((3, "yes", True), (1, "yes", False)))
    page = calibration._repr_html_()
    assert "&lt;b&gt;mine" in page and "75.0% [" in page and "Broken copies" not in page
    assert calibration.to_pandas().set_index("measure").loc["agreement", "value"] == 0.75


@pytest.mark.parametrize(
    ("cases", "options", "message"),
    [
        ([], {}, "no cases"),
        ([{"question": "q"}], {}, "agent_trajectory"),
        (runs((1, "yes", "maybe")), {}, "a label must be"),
        (runs((1, "yes", {"corect": True})), {}, "a label must be"),
        (runs((1, "yes", {"correct": True, "first_error": 0})), {}, "correct and also"),
        (runs((1, "yes", True)), {"repeats": 0}, "repeats"),
        (runs((1, "yes", True)), {"threshold": 4}, "from 0 to 1"),
        (runs((1, "yes", True)), {"verdict": "pased"}, "Did you mean 'passed'"),
        (runs((1, "yes", True)), {"breaks": ["reordr"]}, "Did you mean 'reorder'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_evaluated(cases, options, message):
    seen = []
    with pytest.raises(ValueError, match=message):
        measured(seen.append, cases, **options)
    assert seen == []


@pytest.mark.parametrize("to_frame", [pd.DataFrame, pd.json_normalize])
def test_labels_survive_a_table(tmp_path, to_frame):
    cases = runs((3, "yes", {"correct": True}), (1, "yes", {"correct": False, "first_error": 0}))
    to_frame(cases).assign(id=range(4)).to_csv(tmp_path / "runs.csv", index=False)
    found = measured(says_yes, tmp_path / "runs.csv")["says_yes"]
    assert values(found, "agreement", "misses", "first_error") == [0.75, 1, 0]
