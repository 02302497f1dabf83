"""Mapping a function over a stream through any executor: in chunks, in order, and past the death of a worker."""

import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from pickle import loads
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

LARGEST_CHUNK = 64
_CHUNKS_AHEAD_PER_WORKER = 4
_ASSUMED_WORKERS = 32


class UnsendableError(ValueError):
    """The work cannot go to another process."""


class _Work(Generic[Item, Output]):
    """A function over chunks, pickled once however many chunks it goes with, and only if the executor asks."""

    def __init__(self, function: Callable[[Item], Output]) -> None:
        self.function = function

    def __call__(self, chunk: "_Chunk[Item]") -> list[Output]:
        return [self.function(item) for item in chunk.items]

    @cached_property
    def pickled(self) -> bytes:
        # Unlike pickle, this takes lambdas, and classes that were defined in a notebook.
        import cloudpickle

        try:
            return bytes(cloudpickle.dumps(self.function))
        except Exception as error:
            raise UnsendableError(
                f"An evaluator cannot be sent to another process ({error}). Leave out the executor, or use a "
                "ThreadPoolExecutor; evaluators that wait on a model run in threads by default."
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.pickled,)


@lru_cache(maxsize=2)
def _restore(pickled: bytes) -> "_Work[Any, Any]":
    return _Work(loads(pickled))


class _Chunk(Generic[Item]):
    """Not a list or a dataclass, since Dask would search those for tasks."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items


def _chunks(items: Iterable[Item], largest: int) -> Iterator[_Chunk[Item]]:
    """Small at first, so that a short input still reaches every worker."""
    stream, sent = iter(items), 0
    while chunk := list(islice(stream, min(largest, 4 + sent // 4))):
        sent += len(chunk)
        yield _Chunk(chunk)


def process_pool(workers: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(workers)


@dataclass
class Workers(Generic[Item, Output]):
    """One function, and where it runs.

    Attributes:
        lost: Gives the output for an item that kills whichever process takes it.
        threads: How many to start when there is no executor. With one, the function runs in the caller's thread.
        keep: Told of each output as soon as it is ready, in any order, from any thread, and maybe more than once.
    """

    function: Callable[[Item], Output]
    lost: Callable[[Item], Output]
    executor: Executor | None = None
    threads: int = 1
    largest_chunk: int = LARGEST_CHUNK
    keep: Callable[[Item, Output], None] | None = None

    def map(self, items: Iterable[Item]) -> Generator[Output, None, None]:
        if self.executor is None and self.threads == 1:
            for item in items:
                yield from self._kept(_Chunk([item]), [self.function(item)])
            return
        with ExitStack() as self._exits:
            self._work = _Work(self.function)
            self._pool = self.executor or self._exits.enter_context(ThreadPoolExecutor(self.threads))
            self._spare: Executor | None = None
            self._size: int = getattr(self._pool, "_max_workers", _ASSUMED_WORKERS)
            pending: deque[tuple[_Chunk[Item], Future[list[Output]]]] = deque()
            try:
                for chunk in _chunks(items, self.largest_chunk):
                    pending.append((chunk, self._submit(chunk)))
                    while pending and (len(pending) > self._size * _CHUNKS_AHEAD_PER_WORKER or pending[0][1].done()):
                        yield from self._collect(*pending[0])
                        pending.popleft()
                while pending:
                    yield from self._collect(*pending[0])
                    pending.popleft()
            finally:
                # After an interrupt, work that has begun may already be paid for: wait for it, and start no more.
                for chunk, future in [entry for entry in pending if not entry[1].cancel()]:
                    self._keep_if_finished(chunk, future)

    def _submit(self, chunk: _Chunk[Item]) -> Future[list[Output]]:
        try:
            future = self._pool.submit(self._work, chunk)
        except BrokenExecutor:
            self._pool = self._exits.enter_context(process_pool(self._size))
            future = self._pool.submit(self._work, chunk)
        except Exception as error:
            raise _unsendable_behind(error) or error from None
        if self.keep:
            future.add_done_callback(partial(self._keep_if_finished, chunk))
        return future

    def _keep_if_finished(self, chunk: _Chunk[Item], future: Future[list[Output]]) -> None:
        if self.keep and not future.cancelled() and future.exception() is None:
            self._kept(chunk, future.result())

    def _kept(self, chunk: _Chunk[Item], outputs: list[Output]) -> list[Output]:
        if self.keep:
            for item, output in zip(chunk.items, outputs, strict=True):
                self.keep(item, output)
        return outputs

    def _collect(self, chunk: _Chunk[Item], future: Future[list[Output]]) -> list[Output]:
        try:
            outputs = future.result()
        except UnsendableError:
            raise
        except Exception as error:
            if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
                warnings.warn("A worker process died. Its cases are run again in a new one.", stacklevel=1)
                outputs = [self._run_apart(item) for item in chunk.items]
            else:
                warnings.warn(f"The executor could not run some cases ({error!r}), so they ran here.", stacklevel=1)
                outputs = self._work(chunk)
        return self._kept(chunk, outputs)

    def _run_apart(self, item: Item) -> Output:
        """In a process of its own, since this item may be what killed the worker."""
        self._spare = self._spare or self._exits.enter_context(process_pool(1))
        try:
            return self._spare.submit(self._work, _Chunk([item])).result()[0]
        except BrokenExecutor:
            self._spare = None
            return self.lost(item)


def _unsendable_behind(error: BaseException | None) -> BaseException | None:
    """Dask pickles as it submits, and wraps the failure in an error of its own."""
    while error is not None and not isinstance(error, UnsendableError):
        error = error.__cause__ or error.__context__
    return error
