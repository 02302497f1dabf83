import os
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from tests.reports.runs import quietly, refund, task, values
from trajeval.reports.parcels import Parcel

REFERENCES = [task(number) for number in range(40)]
CASES = [{"id": n, "task_id": n % 41, "agent_trajectory": refund(5 + n % 3) if n % 50 else 7} for n in range(400)]


def dying_once(marker):
    """An evaluator that kills its process at one case, the first time that any process but this one meets it."""
    parent = os.getpid()

    def check(case):
        if case.id == 201 and os.getpid() != parent and not marker.exists():
            marker.touch()
            os._exit(1)
        return case.id % 2 == 0

    return check


def always_dying():
    return lambda case: os._exit(1) if case.id == 21 else True


def score(evaluator, executor=None):
    return quietly(CASES, ["trajectory", evaluator], references=REFERENCES, executor=executor).results


@pytest.fixture(scope="module")
def dask_client():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.mark.filterwarnings("error:The executor could not")
@pytest.mark.parametrize(
    "make", [ThreadPoolExecutor, ProcessPoolExecutor, lambda _: ProcessPoolExecutor(1, get_context("spawn"))]
)
def test_results_equal_the_serial_ones_and_the_executor_stays_open(make):
    with make(2) as executor:
        assert score(lambda case: True, executor) == score(lambda case: True)
        assert score(lambda case: False, executor) == score(lambda case: False)


def test_work_goes_in_chunks_and_the_references_go_only_with_the_first():
    class Watched(ProcessPoolExecutor):
        def submit(self, parcel):
            sent.append(parcel)
            return super().submit(parcel)

    sent: list[Parcel] = []
    with Watched(1) as pool:
        score("rouge", pool)
    assert len(sent) < len(CASES) / 10
    assert sum(parcel.with_function for parcel in sent) < len(sent) / 2


def test_a_process_that_joins_late_is_sent_the_references():
    class Replaced(ProcessPoolExecutor):
        def submit(self, parcel):
            return (second if parcel.items[0].content["id"] > 200 else super()).submit(parcel)

    with ProcessPoolExecutor(1) as second, Replaced(1) as pool:
        assert score("rouge", pool) == score("rouge")


def test_a_pool_whose_worker_is_killed_gives_the_serial_results(tmp_path):
    check = dying_once(tmp_path / "died")
    with ProcessPoolExecutor(2) as pool, pytest.warns(UserWarning, match="worker process died"):
        assert score(check, pool) == score(check)


def test_a_case_that_kills_every_process_is_the_only_one_lost():
    with ProcessPoolExecutor(2) as pool, pytest.warns(UserWarning, match="worker process died"):
        report = quietly(CASES[1:40], always_dying(), executor=pool)
    assert [result["id"] for result in report.results if result["status"] == "error"] == [21]
    assert values(report, "id") == list(range(1, 40))


def test_an_evaluator_that_cannot_travel_is_refused_by_cause():
    lock = threading.Lock()
    with ProcessPoolExecutor(1) as pool, pytest.raises(ValueError, match=r"cannot be sent.*lock"):
        score(lambda case: lock.locked(), pool)


@pytest.mark.filterwarnings("error:The executor could not")
def test_dask_gives_the_serial_results_though_a_worker_is_killed(dask_client, tmp_path):
    check = dying_once(tmp_path / "died")
    assert score(check, dask_client.get_executor()) == score(check)
    assert (tmp_path / "died").exists()


def test_dask_refuses_what_cannot_travel_and_points_to_its_executor(dask_client):
    lock = threading.Lock()
    with pytest.raises(ValueError, match="cannot be sent"):
        score(lambda case: lock.locked(), dask_client.get_executor())
    with pytest.raises(ValueError, match="get_executor"):
        score("rouge", dask_client)
