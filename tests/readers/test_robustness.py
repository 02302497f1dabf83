"""Input past a limit, and input that is broken at random."""

import copy
import json
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.samples import SAME_RUN_FILES, asks, canonical, returns
from trajeval import read_cases
from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import read_case
from trajeval.readers.documents import load_document
from trajeval.readers.limits import MAX_DEPTH, MAX_STEPS, MAX_TEXT, MAX_WORKBOOK_BYTES
from trajeval.readers.values import parsed_if_json

JUNK = [None, True, 0, -1, 1e308, 10**30, "", "x", "{", "\ud83d", [], {}, [None], [[]], {"a": None}, [{}], ["x"]]


def nested(depth, key="a", core=1):
    return reduce(lambda inner, _: {key: [inner]} if key != "a" else {key: inner}, range(depth), core)


def circular():
    (loop := []).append({"any_order": loop})
    return loop


PAST_A_LIMIT = {
    "steps": lambda: {"agent_trajectory": ["f"] * (MAX_STEPS + 1)},
    "lines": lambda: {"agent_trajectory": "a b\n" * (MAX_STEPS + 1)},
    "text": lambda: {"agent_trajectory": ["x " * MAX_TEXT]},
    "output": lambda: {"agent_trajectory": [asks(("1", "f", {})), returns("1", "x" * (MAX_TEXT + 1))]},
    "arguments": lambda: {"agent_trajectory": [asks(("1", "f", nested(MAX_DEPTH + 1)))]},
    "values": lambda: {"agent_trajectory": [{"name": "f", "output": nested(5000)}]},
    "groups": lambda: {"agent_trajectory": circular()},
    "alternatives": lambda: {"agent_trajectory": [], "reference": {"any_of": ["4"] * 1001}},
    "nested alternatives": lambda: {"agent_trajectory": [], "reference": nested(2000, "any_of", "4")},
    "states": lambda: {"agent_trajectory": reduce(lambda inner, _: {"messages": inner}, range(5000), [])},
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(name):
    with pytest.raises(ValueError, match="past the limit") as refusal:
        read_case(PAST_A_LIMIT[name]())
    assert len(str(refusal.value)) < 1500


def test_input_at_the_limit_of_nesting_is_read():
    assert canonical([asks(("1", "f", nested(MAX_DEPTH)))])["agent_trajectory"][0]["args"] == nested(MAX_DEPTH)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
def test_small_files_that_would_grow_huge_are_refused_under_a_cap(tmp_path):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    (tmp_path / "aliases.yaml").write_text("\n".join(["l0: &l0 word", *levels]))
    (tmp_path / "deep.yaml").write_text("[" * 100_000)
    (tmp_path / "deep.json").write_text("[" * 1_000_000)
    archive = zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("sheet.xml", "w") as member:
        for _ in range(MAX_WORKBOOK_BYTES // 10**6 + 1):
            member.write(bytes(10**6))
    script = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from trajeval.readers.sources import iter_records
print(*(record.content for record in iter_records(sys.argv[1])), sep="\\n")
"""
    printed = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True
    ).stdout
    assert printed.count("past the limit") == 4


def mutated(value, rng):
    """A copy with one field, at any depth, dropped or replaced."""
    if (inner := parsed_if_json(value)) is not value:
        return json.dumps(mutated(inner, rng))
    if not isinstance(value, dict | list) or not value or rng.random() < 0.08:
        return copy.deepcopy(rng.choice(JUNK))
    changed = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.08:
        del changed[key]
    else:
        changed[key] = mutated(value[key], rng)
    return changed


def assert_read_or_refused(case):
    try:
        first = case_to_dict(read_case(case))
    except ValueError as refusal:
        assert type(refusal) is ValueError
        return
    stored = json.dumps(first, ensure_ascii=False, allow_nan=False).encode()
    assert case_to_dict(read_case(json.loads(stored))) == first


@pytest.mark.parametrize("path", SAME_RUN_FILES, ids=lambda path: path.name)
def test_a_broken_export_is_read_or_refused(path):
    document, rng = load_document(path), random.Random(path.name)
    for _ in range(20):
        assert_read_or_refused({"agent_trajectory": mutated(document, rng)})


KEYS = st.sampled_from(
    "name args output error text role content tool_calls any_order any_of optional ignore group agent_trajectory "
    "answer must_mention min_steps type parts messages id position".split()
)
VALUES = st.recursive(
    st.sampled_from([*JUNK, "user", "assistant", "tool", "get_order", "Add 2 and 2"]) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@given(st.lists(VALUES, max_size=3), VALUES)
def test_any_value_is_read_or_refused_and_never_changed(trajectory, reference):
    case = {"agent_trajectory": trajectory, "reference": reference}
    before = copy.deepcopy(case)
    assert_read_or_refused(case)
    with suppress(ValueError):
        read_cases(trajectory)
    assert case == before
