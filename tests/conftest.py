import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's labelled data and traces, which the project may not hold."""
    folder = Path(os.environ.get("TRAJEVAL_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the public data sets are not here; set TRAJEVAL_SHARED to their folder")
    return folder


@pytest.fixture(scope="session")
def labelled(shared):
    """Reads one labelled set, as in `labelled("calls/tau_airline")`."""

    def read(name):
        with (shared / "data" / f"{name}.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    return read
