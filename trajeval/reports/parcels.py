"""Getting a function to other processes. It holds every reference, so it does not travel with every job."""

from collections.abc import Callable
from functools import cached_property
from io import BytesIO
from operator import itemgetter
from pickle import loads
from types import LazyImportType
from typing import Any
from uuid import uuid4

import cloudpickle

# In a worker: the function that it was sent last, under its key.
_received: dict[str, Callable[[Any], Any]] = {}


class UnsendableError(ValueError):
    """The work cannot go to another process."""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Unlike pickle, this takes lambdas, classes that were defined in a notebook, and what they import lazily."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            return itemgetter(0), ([value.resolve()],)
        return super().reducer_override(value)


class Work[Item, Output]:
    """A function that is pickled at most once, and only if an executor asks."""

    def __init__(self, function: Callable[[Item], Output]) -> None:
        self.function, self.key = function, uuid4().hex

    @cached_property
    def pickled(self) -> bytes:
        try:
            _Pickler(buffer := BytesIO()).dump(self.function)
            return buffer.getvalue()
        except Exception as error:
            raise UnsendableError(
                f"An evaluator cannot be sent to another process ({error}). Leave out the executor, use a "
                "ThreadPoolExecutor, or give llm= as a model's name."
            ) from error


class Parcel[Item, Output]:
    """What an executor calls. Without `with_function`, it gives `None` in a process that lacks the function."""

    def __init__(self, work: Work[Item, Output], items: list[Item], with_function: bool) -> None:
        self.work, self.items, self.with_function = work, items, with_function

    def __call__(self) -> list[Output] | None:
        return [self.work.function(item) for item in self.items]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Delivered, (self.work.key, self.work.pickled if self.with_function else None, self.items)


class _Delivered:
    """A parcel in another process. Not a partial or a dataclass, since Dask would search those for tasks."""

    def __init__(self, key: str, pickled: bytes | None, items: list[Any]) -> None:
        self.key, self.pickled, self.items = key, pickled, items

    def __call__(self) -> list[Any] | None:
        if (function := _received.get(self.key)) is None:
            if self.pickled is None:
                return None
            _received.clear()
            function = _received[self.key] = loads(self.pickled)
        return [function(item) for item in self.items]


def unsendable_behind(error: BaseException | None) -> BaseException | None:
    """Dask pickles as it submits, and wraps the failure in an error of its own."""
    while error is not None and not isinstance(error, UnsendableError):
        error = error.__cause__ or error.__context__
    return error
