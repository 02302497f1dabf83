import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval.analysis.prose.numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("The invoice comes to $1,200.50.", [1200.5]),
        ("The change is −8, then -$5 and $-3", [-8, -5, -3]),
        ("It is minus 4, or negative four", [-4, -4]),
        ("84 - 9, 84-9 and 84 -9", [84, 9, 84, 9, 84, 9]),
        ("order A-1042 for user u7 needs H2O", [1042]),
        ("2026-05-02 or 3/4/2026", [2026, 5, 2, 3, 4, 2026]),
        ("3x4 and .5 and 3e8", [3, 4, 0.5, 3e8]),
        ("1,2,3 and 10{,}000", [1, 2, 3, 10000]),
        ("1.1 million, 2 dozen, half a dozen", [1_100_000, 24, 6]),
        ("Twenty-one, one hundred and five, two thousand three hundred", [21, 105, 2300]),
        ("someone often weighs tension", []),
        ("3/4, 1 1/2, 2½, \\frac{1}{4}, \\dfrac12", [0.75, 1.5, 2.5, 0.25, 0.5]),
        ("84/12 and 120/240", [84, 12, 120, 240]),
        ("three quarters, a fifth of it, two and a half, twice", [0.75, 0.2, 2.5, 2]),
        ("eight quarters", [8]),
        ("the 5th, the fifth, the twenty-third", [5, 5, 23]),
        ("共有12个", [12]),
    ],
)
def test_values(text, values):
    assert [number.value for number in find_numbers(text)] == pytest.approx(values)


def test_a_span_takes_in_sign_and_percent():
    text = "İt fell by -2.50% today"
    (number,) = find_numbers(text)
    assert (text[number.start : number.end], number.percent, number.precision) == ("-2.50%", True, 0.01)


@given(st.integers(-(10**12), 10**12))
def test_grouped_and_plain_digits_agree(value):
    assert [number.value for number in find_numbers(f"from {value:,} to {value}.")] == [value, value]


@given(
    st.lists(st.sampled_from([*"0199.,/-−e %½{}", "\\frac", "one", "half", "hundred", "9" * 149, "e99"]), max_size=20)
)
def test_spans_are_ordered_and_values_finite(pieces):
    position = 0
    for number in find_numbers("".join(pieces)):
        assert position <= number.start < number.end
        assert math.isfinite(number.value)
        position = number.end
