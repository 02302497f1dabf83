"""Mapping a function over a stream through any executor: in chunks, in order, and past the death of a worker."""

import signal
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
lazy from concurrent.futures import ProcessPoolExecutor

from trajeval.reports.parcels import Parcel, UnsendableError, Work, unsendable_behind

_LARGEST_CHUNK = 64
# For each worker. Single items wait on models and vary more in length, so more of them are queued behind a slow one.
_CHUNKS_AHEAD, _SINGLES_AHEAD = 4, 32
_ASSUMED_WORKERS = 32


def process_pool(workers: int) -> Executor:
    """Its processes leave Ctrl-C to this one, which stops them in good order."""
    return ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))


def _chunks[Item](items: Iterable[Item], largest: int) -> Iterator[list[Item]]:
    """Small at first, so that a short input still reaches every worker."""
    stream, sent = iter(items), 0
    while chunk := list(islice(stream, min(largest, 4 + sent // 4))):
        sent += len(chunk)
        yield chunk


@dataclass
class Workers[Item, Output]:
    """One function, and where it runs.

    Attributes:
        lost: Gives the output for an item that kills whichever process takes it.
        threads: How many to start when there is no executor. With one, the function runs in the caller's thread.
        singly: Whether items are costly, and so go one at a time. `recall` and `keep` need this.
        recall: Gives an item's output if it is already known.
        keep: Told of each output as soon as it is ready, in any order, from any thread, and maybe more than once.
    """

    function: Callable[[Item], Output]
    lost: Callable[[Item], Output]
    executor: Executor | None = None
    threads: int = 1
    singly: bool = False
    recall: Callable[[Item], Output | None] = lambda item: None
    keep: Callable[[Item, Output], None] = lambda item, output: None

    def map(self, items: Iterable[Item]) -> Generator[tuple[Item, Output]]:
        """Each item with its output."""
        if self.executor is None and self.threads == 1:
            for item in items:
                if (output := self.recall(item)) is None:
                    self.keep(item, output := self.function(item))
                yield item, output
            return
        with ExitStack() as self._exits:
            self._work = Work(self.function)
            self._pool = self.executor or self._exits.enter_context(ThreadPoolExecutor(self.threads))
            self._spare: Executor | None = None
            self._size: int = getattr(self._pool, "_max_workers", _ASSUMED_WORKERS)
            self._sent = 0
            ahead = self._size * (_SINGLES_AHEAD if self.singly else _CHUNKS_AHEAD)
            pending: deque[tuple[list[Item], Future[list[Output] | None]]] = deque()
            try:
                for chunk in _chunks(items, 1 if self.singly else _LARGEST_CHUNK):
                    pending.append((chunk, self._submit(chunk)))
                    while pending and (len(pending) > ahead or pending[0][1].done()):
                        yield from self._collect(*pending[0])
                        pending.popleft()
                while pending:
                    yield from self._collect(*pending[0])
                    pending.popleft()
            finally:
                # After an interrupt, work that has begun may already be paid for: wait for it, and start no more.
                for chunk, future in [entry for entry in pending if not entry[1].cancel()]:
                    self._keep_if_finished(chunk, future)

    def _submit(self, chunk: list[Item]) -> Future[list[Output] | None]:
        future: Future[list[Output] | None]
        if (known := self.recall(chunk[0])) is not None:
            future = Future()
            future.set_result([known])
            return future
        self._sent += 1
        try:
            future = self._pool.submit(Parcel(self._work, chunk, self._sent <= self._size * _CHUNKS_AHEAD))
        except BrokenExecutor:
            self._pool, self._sent = self._exits.enter_context(process_pool(self._size)), 0
            return self._submit(chunk)
        except Exception as error:
            raise unsendable_behind(error) or error from None
        future.add_done_callback(partial(self._keep_if_finished, chunk))
        return future

    def _keep_if_finished(self, chunk: list[Item], future: Future[list[Output] | None]) -> None:
        if not future.cancelled() and future.exception() is None and (outputs := future.result()):
            self.keep(chunk[0], outputs[0])

    def _collect(self, chunk: list[Item], future: Future[list[Output] | None]) -> Iterable[tuple[Item, Output]]:
        try:
            outputs = future.result()
        except UnsendableError:
            raise
        except Exception as error:
            if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
                warnings.warn("A worker process died. Its cases are run again in a new one.", stacklevel=1)
                outputs = [self._run_apart(item) for item in chunk]
            else:
                warnings.warn(f"The executor could not run some cases ({error!r}), so they ran here.", stacklevel=1)
                outputs = [self.function(item) for item in chunk]
        if outputs is None:
            # A process that is new to this work took the chunk, so the next few carry the function again.
            self._sent = 0
            return self._collect(chunk, self._submit(chunk))
        self.keep(chunk[0], outputs[0])
        return zip(chunk, outputs, strict=True)

    def _run_apart(self, item: Item) -> Output:
        """In a process of its own, since this item may be what killed the worker."""
        is_new, self._spare = self._spare is None, self._spare or self._exits.enter_context(process_pool(1))
        try:
            outputs = self._spare.submit(Parcel(self._work, [item], is_new)).result()
        except BrokenExecutor:
            self._spare = None
            return self.lost(item)
        assert outputs is not None
        return outputs[0]
