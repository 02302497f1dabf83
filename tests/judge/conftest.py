from contextlib import ExitStack

import pytest

from tests.loopback import Loopback


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """No test may find a developer's own key or server."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / ".env").touch()
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve():
    """Starts a loopback server with the given replies."""
    with ExitStack() as servers:
        yield lambda *replies, **options: servers.enter_context(Loopback(*replies, **options))


@pytest.fixture
def fibonacci():
    return {
        "question": "What is the 5th number of the Fibonacci sequence?",
        "answer": "4",
        "agent_trajectory": [
            "Fibonacci starts at 0, 1",
            "Subsequent numbers are the sum of the previous ones",
            "The 5th number is 4",
        ],
        "reference": {
            "answer": "5",
            "agent_trajectory": [
                "Fibonacci starts at 0, 1",
                "The next number is the sum of the previous two",
                "The 5th number is 5",
            ],
        },
    }


@pytest.fixture
def refund():
    return {
        "question": "Please refund the kettle that I ordered. I am customer C-77.",
        "agent_trajectory": [
            {"name": "find_order", "args": {"customer": "C-77"}, "output": {"order": "A-1042", "total": 59.5}},
            {
                "name": "search_policies",
                "args": {"topic": "refunds"},
                "output": [
                    {"source": "returns.md", "text": "Refunds arrive within 14 days."},
                    {"source": "shipping.md", "text": "Parcels leave on Mondays."},
                ],
            },
            {"name": "refund_order", "args": {"order": "A-1042", "amount": 59.5}, "output": "done"},
            {"role": "assistant", "text": "I refunded $59.50. According to returns.md it arrives within 14 days."},
        ],
        "reference": [
            {"name": "find_order", "args": {"customer": "C-77"}},
            {"name": "search_policies"},
            {"name": "refund_order", "args": {"order": "A-1042", "amount": 59.5}},
        ],
    }
