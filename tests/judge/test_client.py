"""Models by name, LangChain's machinery, and waiting."""

import asyncio
import os
import pickle
import re
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ProcessPoolExecutor

import pytest
from langchain_core.caches import InMemoryCache
from langchain_core.callbacks import UsageMetadataCallbackHandler

from tests.loopback import KEY, default_reply
from trajeval import evaluate, load_evaluator

NUMBERED = [{"agent_trajectory": [f"This is case {number}"]} for number in range(12)]
THEIR_NUMBERS = [f"Saw case {number}" for number in range(12)]


def names_its_case(request):
    return {"reasoning": "Saw " + re.search(r"case \d+", request["messages"][1]["content"])[0], "score": 3}


@pytest.mark.parametrize("dotenv", ["", "OPENAI_API_KEY=\n"])
def test_a_missing_key_is_named(tmp_path, dotenv):
    (tmp_path / ".env").write_text(dotenv)
    with pytest.raises(ValueError, match="OPENAI_API_KEY"):
        load_evaluator("rubric", llm="any-model")


def test_a_name_reads_a_dotenv_saved_on_windows_and_leaves_the_environment(serve, fibonacci, tmp_path):
    server = serve()
    (tmp_path / ".env").write_bytes(f'\ufeffOPENAI_API_KEY="{KEY}"\r\nOPENAI_BASE_URL={server.url}\r\n'.encode())
    result = load_evaluator("rubric", llm="openai:small").invoke(fibonacci)
    assert (result["score"], server.keys, server.requests[0]["model"]) == (0.75, [KEY], "small")
    assert "OPENAI_API_KEY" not in os.environ


def test_the_environment_wins_over_dotenv(serve, fibonacci, tmp_path, monkeypatch):
    server = serve()
    (tmp_path / ".env").write_text(f"OPENAI_API_KEY=from-the-file\nOPENAI_BASE_URL={server.url}\n")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    load_evaluator("rubric", llm="small").invoke(fibonacci)
    assert server.keys == [KEY]


@pytest.mark.parametrize("options", [{"evaluator": "trajectory"}, {"evaluator": "recipe", "recipe": "wrong_source"}])
def test_an_evaluator_built_from_a_name_pickles_after_use(serve, refund, monkeypatch, options):
    for name, value in serve().environment.items():
        monkeypatch.setenv(name, value)
    evaluator = load_evaluator(llm="small", **options)
    result = evaluator.invoke(refund)
    assert result["status"] == "scored"
    assert pickle.loads(pickle.dumps(evaluator)).invoke(refund) == result


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_of_a_process_pool_never_get_each_others_replies(serve, monkeypatch):
    server = serve(names_its_case, delay=0.02)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("trajeval.judge.client.TIMEOUT_SECONDS", 20)
    evaluator = load_evaluator("rubric", llm="small")
    evaluator.invoke(NUMBERED[0])
    with ProcessPoolExecutor(3) as pool:
        report = evaluate(NUMBERED, [evaluator], executor=pool, progress=False)
    assert [result["reasoning"] for result in report.results] == THEIR_NUMBERS
    assert server.connections == len(server.requests) == 13


def test_a_live_model_is_refused_by_a_process_pool_with_the_way_out_and_without_its_key(serve):
    server = serve()
    with ProcessPoolExecutor(1) as pool, pytest.raises(ValueError, match="ThreadPoolExecutor") as raised:
        evaluate(NUMBERED, [load_evaluator("rubric", llm=server.model())], executor=pool, progress=False)
    assert KEY not in "".join(traceback.format_exception(raised.value)) and not server.requests


@pytest.mark.parametrize("by_name", [False, True])
def test_one_evaluator_serves_one_event_loop_after_another(serve, monkeypatch, by_name):
    server = serve(names_its_case)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    evaluator = load_evaluator("rubric", llm="small" if by_name else server.model())
    for _ in range(3):
        assert [result["reasoning"] for result in asyncio.run(evaluator.abatch(NUMBERED))] == THEIR_NUMBERS


def test_without_a_model_no_client_is_loaded_and_no_socket_is_opened(refund):
    program = f"""
import sys
used = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and used.append(event))
from trajeval import load_evaluator
assert load_evaluator("trajectory").invoke({refund!r})["passed"]
print(used, [name for name in ("openai", "langchain_openai", "dotenv") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[] []\n"


def test_a_sync_call_works_inside_a_running_loop(serve, fibonacci):
    evaluator = load_evaluator("rubric", llm=serve().model())

    async def notebook_cell():
        report = evaluate([fibonacci], [evaluator], progress=False)
        blocking = [evaluator.invoke(fibonacci), *evaluator.batch([fibonacci] * 2), *report.results]
        return blocking, await evaluator.ainvoke(fibonacci)

    blocking, awaited = asyncio.run(notebook_cell())
    assert blocking == [awaited] * 4 and awaited["score"] == 0.75


@pytest.mark.parametrize("asynchronous", [False, True])
def test_requests_overlap_up_to_max_concurrency(serve, fibonacci, asynchronous):
    together = threading.Barrier(16, timeout=30)

    def reply_once_sixteen_are_waiting(request):
        together.wait()
        return default_reply(request)

    server = serve(reply_once_sixteen_are_waiting)
    evaluator, cases, config = load_evaluator("rubric", llm=server.model()), [fibonacci] * 32, {"max_concurrency": 16}
    results = asyncio.run(evaluator.abatch(cases, config)) if asynchronous else evaluator.batch(cases, config)
    assert [result["score"] for result in results] == [0.75] * 32
    assert server.most_in_flight == 16


@pytest.mark.parametrize("with_model", [False, True])
def test_async_calls_overlap_while_they_wait_on_embeddings(serve, fibonacci, with_model):
    together = threading.Barrier(2, timeout=20)

    class Meeting:
        def embed_documents(self, texts):
            together.wait()
            return [[1.0, len(text)] for text in texts]

    evaluator = load_evaluator("trajectory", embeddings=Meeting(), llm=serve().model() if with_model else None)
    assert [result["status"] for result in asyncio.run(evaluator.abatch([fibonacci] * 2))] == ["scored"] * 2


def test_langchains_cache_and_callbacks_apply(serve, fibonacci):
    server, usage = serve(), UsageMetadataCallbackHandler()
    evaluator = load_evaluator("rubric", llm=server.model(cache=InMemoryCache()))
    first = evaluator.invoke(fibonacci, {"callbacks": [usage]})
    assert usage.usage_metadata["scripted"]["total_tokens"] == 120
    assert evaluator.invoke(fibonacci)["score"] == first["score"]
    assert len(server.requests) == 1
