"""Finding the key of a model given by name, and keeping every key out of what is reported."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

lazy from dotenv import dotenv_values, find_dotenv

KEY_VARIABLE = "OPENAI_API_KEY"
URL_VARIABLES = ("OPENAI_BASE_URL", "OPENAI_API_BASE")
HIDDEN = "[key hidden]"

# A local server's stand-in key, such as "none", is also a plain word, which a judge's reasoning must keep.
_SHORTEST_REAL_KEY = 8
_SECRET_NAME = re.compile(r"(?:key|token|secret|password|authorization)$", re.I)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*+:([^/@\s]++)@")
# Servers also echo a key with its middle starred out.
_KEY_SHAPED = re.compile(r"(?<![\w-])sk-[\w*.-]{8,}+|(?<=Bearer )[\w*.~+/=-]{8,}+")
_WRAPPED = frozenset(
    "bound runnable fallbacks default first middle last llm root_client root_async_client default_headers "
    "extra_headers headers default_query kwargs model_kwargs client_kwargs".split()
)


def connection() -> tuple[str, str | None]:
    """The key and the base URL, from the environment or else the nearest `.env`. The environment is left unchanged."""
    places = (os.environ, dotenv_values(find_dotenv(usecwd=True), encoding="utf-8-sig"))

    def first(*names: str) -> str | None:
        return next((value for place in places for name in names if (value := (place.get(name) or "").strip())), None)

    key = first(KEY_VARIABLE)
    if key is None:
        raise ValueError(
            f"A model given by name needs {KEY_VARIABLE}, in the environment or in a .env file. "
            "For a local server that checks no key, any value will do."
        )
    return key, first(*URL_VARIABLES)


def looks_like_key(text: str) -> bool:
    return _KEY_SHAPED.match(text) is not None


def keys_of(model: Any) -> list[str]:
    """The secrets that a model holds, also behind `bind`, `with_retry` or `with_fallbacks`, longest first."""
    found = {*_secrets(model, depth=6), os.environ.get(KEY_VARIABLE, "")}
    return sorted(filter(None, found), key=len, reverse=True)


def _secrets(holder: Any, depth: int) -> Iterator[str]:
    if not depth:
        return
    if isinstance(holder, list | tuple):
        for item in holder:
            yield from _secrets(item, depth - 1)
        return
    for name, value in list((holder if isinstance(holder, Mapping) else getattr(holder, "__dict__", {})).items()):
        if hasattr(value, "get_secret_value"):
            yield str(value.get_secret_value())
        elif isinstance(value, str):
            yield from value.split()[-1:] if _SECRET_NAME.search(str(name)) else _URL_PASSWORD.findall(value)
        elif name in _WRAPPED:
            yield from _secrets(value, depth - 1)


def hide_in_reply(text: str, keys: list[str]) -> str:
    for key in keys:
        if len(key) >= _SHORTEST_REAL_KEY:
            text = text.replace(key, HIDDEN).replace(key.replace("/", r"\/"), HIDDEN)
    return text


def hide_in_error(text: str, keys: list[str]) -> str:
    """Stricter than for a reply, since an error is where servers echo what they were sent."""
    text = _KEY_SHAPED.sub(HIDDEN, hide_in_reply(text, keys))
    for key in keys:
        text = re.sub(rf"(?<![\w\[]){re.escape(key)}(?!\w)", HIDDEN, text)
    return text
