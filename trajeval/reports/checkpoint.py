"""Finished work, appended to a file as it comes, so that a rerun pays only for the rest."""

from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from trajeval.reports.storage import CHECKPOINT_HEADER, PathLike, encode_line


class _Entry(msgspec.Struct):
    key: str
    value: msgspec.Raw


class Checkpoint:
    """Values by key. Only their places in the file are held in memory. Any thread may use it."""

    def __init__(self, path: PathLike) -> None:
        path = Path(path).expanduser()
        if path.exists():
            if not path.is_file():
                raise ValueError(f"A checkpoint must be a file, and {path} is not one.")
            with path.open("rb") as existing:
                if not CHECKPOINT_HEADER.startswith(existing.read(len(CHECKPOINT_HEADER))):
                    raise ValueError(f"{path} is not a checkpoint, and is left as it is. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = Lock()
        self._offsets: dict[str, int] = {}
        self._file = path.open("a+b")
        self._file.write(CHECKPOINT_HEADER[self._file.tell() :])
        self._read_index()

    def _read_index(self) -> None:
        self._file.seek(offset := len(CHECKPOINT_HEADER))
        decode, line = msgspec.json.Decoder(_Entry).decode, b"\n"
        for line in self._file:
            # A line that a crash tore is skipped, so its work is done again.
            with suppress(msgspec.DecodeError, UnicodeError):
                self._offsets[decode(line).key] = offset
            offset += len(line)
        if not line.endswith(b"\n"):
            self._file.write(b"\n")
        self._file.flush()

    def __contains__(self, key: str) -> bool:
        return key in self._offsets

    def get(self, key: str) -> Any:
        with self._lock:
            self._file.seek(self._offsets[key])
            return msgspec.json.decode(self._file.readline())["value"]

    def put(self, key: str, value: Any) -> None:
        with self._lock:
            if key not in self._offsets and not self._file.closed:
                line = encode_line({"key": key, "value": value})
                self._file.seek(0, 2)
                self._file.write(line)
                self._file.flush()
                self._offsets[key] = self._file.tell() - len(line)

    def close(self) -> None:
        with self._lock:
            self._file.close()
