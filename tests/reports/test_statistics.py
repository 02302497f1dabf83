"""The intervals, held against simulations in which the truth is known."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval.reports.statistics import estimate, paired_difference

ROUNDS = 500
# Coverage dips where only a task or two ever fail, and 500 rounds have a standard error of 1%.
LEAST_COVERAGE = 0.9


def coverage(truth, draw):
    random = Random(0)
    return sum(low <= truth <= high for _, low, high, _ in (draw(random) for _ in range(ROUNDS))) / ROUNDS


def trials_of(random, rate, tasks, trials, likeness):
    """Each task has a rate of its own; `likeness` is the correlation between its trials."""
    spread = 1 / likeness - 1
    rates = [random.betavariate(rate * spread, (1 - rate) * spread) for _ in range(tasks)]
    runs = [(task, float(random.random() < own)) for task, own in enumerate(rates) for _ in range(trials(task))]
    return [value for _, value in runs], [task for task, _ in runs]


@pytest.mark.parametrize(("rate", "tasks"), [(0.5, 5), (0.4, 30), (0.95, 30)])
@pytest.mark.parametrize("likeness", [0.01, 0.5, 0.95])
@pytest.mark.parametrize("trials", [lambda task: 6, lambda task: 12 if task % 5 == 0 else 1], ids=["even", "uneven"])
def test_a_rates_interval_covers_the_truth(rate, tasks, likeness, trials):
    assert coverage(rate, lambda random: estimate(*trials_of(random, rate, tasks, trials, likeness))) >= LEAST_COVERAGE


def test_an_interval_that_ignored_tasks_would_not():
    assert coverage(0.4, lambda random: estimate(trials_of(random, 0.4, 30, lambda _: 6, 0.95)[0])) < 0.7


@pytest.mark.parametrize("tasks", [5, 40])
def test_a_mean_scores_interval_covers_the_truth(tasks):
    def draw(random):
        levels = [random.betavariate(4, 1) for _ in range(tasks)]
        runs = [(task, level * random.uniform(0.9, 1)) for task, level in enumerate(levels) for _ in range(3)]
        return estimate([score for _, score in runs], [task for task, _ in runs])

    assert coverage(0.8 * 0.95, draw) >= LEAST_COVERAGE


@pytest.mark.parametrize("tasks", [8, 50])
@pytest.mark.parametrize(("fixed", "broken"), [(0.1, 0.1), (0.3, 0.05), (0.03, 0)])
def test_the_paired_interval_covers_the_truth(tasks, fixed, broken):
    def draw(random):
        return paired_difference(random.choices([1, -1, 0], [fixed, broken, 1 - fixed - broken], k=tasks))

    assert coverage(fixed - broken, draw) >= LEAST_COVERAGE


def test_single_trials_give_wilsons_interval():
    assert estimate([1] * 8 + [0] * 2) == pytest.approx((0.8, 0.4902, 0.9433, 10), abs=1e-4)


def test_trials_that_always_agree_add_no_certainty():
    once = [1] * 8 + [0] * 2
    assert estimate(once * 5, list(range(10)) * 5)[:3] == pytest.approx(estimate(once)[:3])


@given(st.lists(st.tuples(st.none() | st.floats(0, 1), st.integers(0, 4)), max_size=20))
def test_an_interval_holds_its_mean_and_stays_within_0_and_1(runs):
    value, low, high, size = estimate([value for value, _ in runs], [task for _, task in runs])
    assert size == sum(value is not None for value, _ in runs)
    assert value is None if not size else 0 <= low <= value <= high <= 1
