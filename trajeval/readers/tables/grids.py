"""The cells of a CSV or TSV file, a workbook or a DataFrame, under their headers."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any
from warnings import catch_warnings, simplefilter

lazy from openpyxl import load_workbook

from trajeval.readers.documents import read_bytes, read_text
from trajeval.readers.limits import MAX_CELLS, MAX_TEXT, MAX_WORKBOOK_BYTES, past_limit
from trajeval.readers.records import Record
from trajeval.readers.tables.headers import count_known, name_columns

type Line = tuple[str, list[str]]
"""A row's place and its cells."""

_ROWS_ABOVE_HEADER = 30
_PADDED = re.compile("0{2,}")


@dataclass
class Table:
    """Each row is its place and its cells by name, or what is wrong with it.

    Attributes:
        is_text: Whether every cell is text, as in a file.
    """

    names: list[str]
    rows: Iterable[tuple[str, Any]]
    is_text: bool = True


def read_tables(path: Path, columns: Mapping[str, str] | None) -> list[Table]:
    """A text file's table, or that of each visible worksheet which has a header."""
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    grids = _worksheets(path) if is_workbook else [_delimited(path, columns)]
    tables, first_row = [], None
    for lines in grids:
        head = list(islice(lines, _ROWS_ABOVE_HEADER))
        counts = [count_known(cells, columns) for _, cells in head]
        first_row = first_row or max(
            (cells for _, cells in head[:5]), key=lambda row: sum(map(bool, row)), default=None
        )
        if any(counts):
            place = counts.index(max(counts))
            header = head[place][1]
            names = name_columns(header, columns)
            tables.append(Table(names, _rows(chain(head[place + 1 :], lines), header, names)))
    if not tables:
        if first_row is None:
            raise ValueError("the file is empty.")
        raise ValueError(
            f"no header names a known column; the first row has {[cell[:40] for cell in first_row[:12]]}. "
            "Name one 'agent_trajectory', or pass columns={'agent_trajectory': 'your header'}."
        )
    return tables


def frame_table(frame: Any, columns: Mapping[str, str] | None) -> Table:
    if hasattr(frame, "iter_rows"):
        headers, rows = frame.columns, frame.iter_rows()
    else:
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index()
        headers, rows = frame.columns, frame.itertuples(index=False, name=None)
    names = name_columns(list(headers), columns, keep_others=True)
    listed = [(f"row {number}", dict(zip(names, row, strict=True))) for number, row in enumerate(rows, 1)]
    return Table(names, listed, is_text=False)


def records_table(records: list[Record], columns: Mapping[str, str] | None) -> Table:
    """The items of a document or a list as rows."""
    keys = list(dict.fromkeys(key for record in records if type(record.content) is dict for key in record.content))
    names = dict(zip(keys, name_columns(keys, columns, keep_others=True), strict=True))
    rows = [
        (
            one.where,
            {names[key]: cell for key, cell in one.content.items()} if type(one.content) is dict else one.content,
        )
        for one in records
    ]
    return Table(list(names.values()), rows, is_text=False)


def _rows(lines: Iterable[Line], header: list[str], names: list[str]) -> Iterator[tuple[str, Any]]:
    width = max(index for index, name in enumerate(names, 1) if name)
    for where, cells in lines:
        is_comment = cells[0].startswith("# ") and not any(cells[1:])
        if is_comment or cells[:width] == header[:width]:
            continue
        if any(cells[width:]):
            stray = next(filter(None, cells[width:]))
            hint = "Name its column, or put quotes around a cell that holds the separator"
            yield where, ValueError(f"the cell {stray[:40]!r} is past the last header. {hint}.")
        else:
            yield where, {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}


def _delimited(path: Path, columns: Mapping[str, str] | None) -> Iterator[Line]:
    text = read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))

    def known(separator: str) -> int:
        counts = [0]
        with suppress(ValueError):
            lines = islice(_split(text[:100_000], separator, path.name), _ROWS_ABOVE_HEADER)
            counts.extend(count_known(cells, columns) for _, cells in lines)
        return max(counts)

    return _split(text, max("\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|", key=known), path.name)


def _split(text: str, separator: str, name: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row, cells in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in cells]):
                yield f"{name} line {line}" + ("" if row == line else f" (row {row})"), cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise past_limit(f"line {line}: a cell", MAX_TEXT, "characters") from None
        raise ValueError(
            f"line {line}: a quoted cell does not end where it should ({error}). Inside quotes, write a quote twice."
        ) from None


def _worksheets(path: Path) -> list[Iterator[Line]]:
    content = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(content) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise _Refusal(past_limit("the unpacked workbook", MAX_WORKBOOK_BYTES, "bytes"))
        with (
            catch_warnings(),
            closing(load_workbook(content, read_only=True)) as written,
            closing(load_workbook(content, read_only=True, data_only=True)) as computed,
        ):
            simplefilter("ignore")
            sheets = [sheet for sheet in written.worksheets if sheet.sheet_state == "visible"]
            return [iter(_sheet_lines(sheet, computed[sheet.title], path.name)) for sheet in sheets]
    except _Refusal as refusal:
        raise ValueError(str(refusal)) from None
    except Exception as error:
        # A damaged workbook fails in zipfile, in the XML parser or anywhere in openpyxl.
        raise ValueError(f"not a readable xlsx workbook ({error}). Save it again as .xlsx or CSV.") from None


class _Refusal(Exception):
    """Ours, among whatever openpyxl raises."""


def _sheet_lines(sheet: Any, computed: Any, name: str) -> list[Line]:
    # The size that a sheet states may be wrong, or reach to the last row that was ever formatted.
    sheet.reset_dimensions()
    computed.reset_dimensions()
    results, results_read = computed.iter_rows(), 0
    lines, size = [], 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if (size := size + max(len(row), 1)) > MAX_CELLS:
            raise _Refusal(past_limit(f"sheet {sheet.title!r}", MAX_CELLS, "cells"))
        if formulas := [index for index, cell in enumerate(row) if cell.data_type == "f"]:
            row, results_read = next(islice(results, number - results_read - 1, None)), number
            for cell in (row[index] for index in formulas):
                if cell.value is None and cell.data_type != "str":
                    raise _Refusal(
                        f"sheet {sheet.title!r}, cell {cell.coordinate} is a formula whose value was never computed. "
                        "Open the file in a spreadsheet program and save it, or make the cell text."
                    )
        if any(cells := [_shown(cell) for cell in row]):
            lines.append((f"{name} sheet {sheet.title!r} row {number}", cells))
    return lines


def _shown(cell: Any) -> str:
    """A cell as the text that a CSV file would have for it."""
    value = cell.value
    if value is None or isinstance(value, str):
        return (value or "").replace("_x000D_", "").strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if not isinstance(value, int | float):
        return str(value)
    if "%" in cell.number_format:
        return f"{value * 100:.15g}%"
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.15g}"
    return str(int(value)).zfill(len(cell.number_format) if _PADDED.fullmatch(cell.number_format) else 0)
