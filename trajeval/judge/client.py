"""Sending requests to a chat model.

Code that needs a model is a generator: it yields a `Request` and is sent the `Reply`. `Client.run` and `Client.arun`
drive the same generator, so nothing but the waiting is written twice.
"""

import asyncio
import json
from collections.abc import Generator
from typing import Any

from msgspec import Struct
lazy from langchain_openai import ChatOpenAI
lazy from openai import DefaultHttpxClient
lazy from pydantic import SecretStr

from trajeval.judge.keys import connection, hide_in_error, hide_in_reply, keys_of, looks_like_key
from trajeval.judge.reply import json_schema

TIMEOUT_SECONDS = 120
_LONGEST_ERROR = 1000
_CUT_OFF = "the reply was cut off at the model's output limit"
_BAD_ENDINGS = {
    "length": _CUT_OFF,
    "max_tokens": _CUT_OFF,
    "incomplete": _CUT_OFF,
    "content_filter": "the provider's content filter stopped the reply",
    "safety": "the provider's content filter stopped the reply",
    "refusal": "the model refused",
}


class Request(Struct, frozen=True):
    """`instructions` are ours or the user's; `material` is data to be judged. They travel in separate messages."""

    instructions: str
    material: str
    shape: type


class Reply(Struct, frozen=True):
    """What came back, free of keys. `failure` says why it cannot be used."""

    text: str | None
    failure: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


type Dialogue[T] = Generator[Request, Reply, T]


class Client:
    """A LangChain chat model, or the name of one behind an OpenAI-compatible API."""

    def __init__(self, llm: Any, structured_output: bool = False) -> None:
        if not (llm.strip() if isinstance(llm, str) else hasattr(llm, "invoke") and not isinstance(llm, type)):
            raise ValueError(f"llm must be a LangChain chat model or a model's name; this is a {type(llm).__name__}.")
        if isinstance(llm, str) and looks_like_key(llm):
            raise ValueError("llm looks like a key. It takes a model's name; the key goes in OPENAI_API_KEY.")
        self._given, self._structured_output = llm, structured_output
        self._model = _by_name(llm) if isinstance(llm, str) else llm

    def __reduce__(self) -> tuple[Any, ...]:
        # A name pickles as the name: the other process finds its own key and opens its own connections.
        return Client, (self._given, self._structured_output)

    def run[T](self, dialogue: Dialogue[T]) -> T:
        turn = _advance(dialogue, None)
        while isinstance(turn, Request):
            turn = _advance(dialogue, self._send(turn))
        return turn

    async def arun[T](self, dialogue: Dialogue[T]) -> T:
        """The work between requests runs in a thread, since it may be long or wait on embeddings."""
        turn = await asyncio.to_thread(_advance, dialogue, None)
        while isinstance(turn, Request):
            turn = await asyncio.to_thread(_advance, dialogue, await self._asend(turn))
        return turn

    def _send(self, request: Request) -> Reply:
        try:
            return self._read(self._runnable(request).invoke(_messages(request)))
        except Exception as error:
            return self._failed(error)

    async def _asend(self, request: Request) -> Reply:
        try:
            return self._read(await self._runnable(request).ainvoke(_messages(request)))
        except Exception as error:
            # The model met a connection that an earlier `asyncio.run` left open. Its blocking client has none such.
            if "Event loop is closed" in f"{error} {error.__cause__}":
                return await asyncio.to_thread(self._send, request)
            return self._failed(error)

    def _runnable(self, request: Request) -> Any:
        if self._structured_output:
            return self._model.with_structured_output(json_schema(request.shape), include_raw=True)
        return self._model

    def _read(self, message: Any) -> Reply:
        # A key may come from a function, so it is known only once the model has been called.
        keys = keys_of(self._model)
        if isinstance(message, str):
            return Reply(hide_in_reply(message, keys))
        parsed = None
        if self._structured_output:
            message, parsed = message["raw"], message["parsed"]
        text = str(message.text) if parsed is None else json.dumps(parsed, ensure_ascii=False)
        failure = _bad_ending(message.response_metadata)
        if refusal := message.additional_kwargs.get("refusal"):
            text, failure = str(refusal), _BAD_ENDINGS["refusal"]
        usage = message.usage_metadata or {}
        return Reply(hide_in_reply(text, keys), failure, usage.get("input_tokens"), usage.get("output_tokens"))

    def _failed(self, error: Exception) -> Reply:
        keys = keys_of(self._model)
        # With structured output, OpenAI's client raises for a reply that was cut off, and keeps it in the error.
        if type(error).__name__ == "LengthFinishReasonError" and (completion := getattr(error, "completion", None)):
            return Reply(hide_in_reply(completion.choices[0].message.content or "", keys), _CUT_OFF)
        cause = hide_in_error(f"{type(error).__name__}: {error}", keys)
        return Reply(None, cause if len(cause) <= _LONGEST_ERROR else cause[:_LONGEST_ERROR] + "…")


def _by_name(name: str) -> Any:
    key, base_url = connection()
    # No connection is kept or shared: forked workers would inherit it, and read each other's replies.
    return ChatOpenAI(
        model=name.strip().removeprefix("openai:"),
        api_key=SecretStr(key),
        base_url=base_url,
        timeout=TIMEOUT_SECONDS,
        http_client=DefaultHttpxClient(),
        default_headers={"Connection": "close"},
    )


def _messages(request: Request) -> list[tuple[str, str]]:
    return [("system", request.instructions), ("human", request.material)]


def _advance[T](dialogue: Dialogue[T], reply: Reply | None) -> Request | T:
    """The dialogue's next request, or its result."""
    try:
        return next(dialogue) if reply is None else dialogue.send(reply)
    except StopIteration as finished:
        result: T = finished.value
        return result


def _bad_ending(metadata: dict[str, Any]) -> str | None:
    endings = (str(metadata.get(key)).lower() for key in ("finish_reason", "stop_reason", "done_reason", "status"))
    return next((_BAD_ENDINGS[ending] for ending in endings if ending in _BAD_ENDINGS), None)
