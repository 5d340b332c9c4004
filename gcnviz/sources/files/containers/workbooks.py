"""Excel workbooks, parsed by openpyxl. Each sheet becomes a table of text like any other."""

import csv
import datetime
import io
import warnings
from typing import Any

from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.file import MAX_BYTES, File, Sheet
from gcnviz.sources.files.limits import MAX_CELLS

_EXCEL_ROWS = 2**20

# It warns of the styles and extensions that it cannot keep, and only the cells are read here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def sheets_of(file: File) -> Folder:
    """Return the sheets that have anything in them. A formula gives its last computed value."""
    import openpyxl

    with file.parsed_as("xlsx"):
        book = openpyxl.load_workbook(
            io.BytesIO(file.content), read_only=True, data_only=True, keep_links=False
        )
        room, contents = MAX_BYTES, {}
        for sheet in book.worksheets:
            if content := _content(file, sheet, room):
                contents[sheet.title] = content
                room -= len(content)
    if not contents:
        raise file.error("is empty; choose a workbook with one edge on each row")
    names = {
        tab: f"{file.name} (sheet {tab})" if len(contents) > 1 else file.name for tab in contents
    }
    return Folder(file.name, tuple(Sheet(names[tab], each, tab) for tab, each in contents.items()))


def _content(file: File, sheet: Any, room: int) -> bytes:
    # The size that a sheet declares is often wrong, and openpyxl would pad or cut rows to fit it.
    sheet.reset_dimensions()
    text = io.StringIO()
    writer, cells_seen, is_filled = csv.writer(text, lineterminator="\n"), 0, False
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        cells_seen += len(row)
        if number >= _EXCEL_ROWS or cells_seen > MAX_CELLS or text.tell() > room:
            raise file.error("has a sheet past the limit on size; save the edges as CSV")
        last = max((place for place, value in enumerate(row) if value is not None), default=-1)
        cells = [_written(value) for value in row[: last + 1]]
        is_filled = is_filled or any(cells)
        writer.writerow(cells)
    return text.getvalue().encode(errors="replace") if is_filled else b""


def _written(value: object) -> str:
    """Excel has one kind of number, so the node 7 may arrive as 7.0."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else " ".join(str(value).splitlines()).strip()
