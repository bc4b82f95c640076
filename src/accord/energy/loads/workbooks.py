"""Workbooks and Parquet files as comma-separated text, so that one reader serves every table."""

import io
import zipfile
from contextlib import suppress

import polars as pl

from accord.core.errors import InputError, TooLargeError
from accord.energy.loads.table import MAX_CELLS

PARQUET_MARK = b"PAR1"
MAX_UNPACKED_BYTES = 500_000_000

# A cell that holds only a time lies on the day before the calendar begins, and 24:00 on its first.
_AS_SHOWN = {
    r"^1899-12-3\d ": "",
    r"^1900-01-01 00:00:00$": "24:00",
    r" 00:00:00$": "",
    r"\s+": " ",
}


def sheets_as_text(raw: bytes, name: str) -> dict[str, str]:
    """The visible sheets that are not empty, by name."""
    import fastexcel

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TooLargeError(
                f"{name}: unpacks to more than {MAX_UNPACKED_BYTES / 1e6:g} MB. Export fewer days."
            )
    cells = pl.all()
    for pattern, shown in _AS_SHOWN.items():
        cells = cells.str.replace_all(pattern, shown)
    try:
        book = fastexcel.read_excel(raw)
        sheets = [
            book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            for sheet in book.sheet_names
        ]
        return {
            sheet.name: sheet.to_polars().select(cells).write_csv(include_header=False)
            for sheet in sheets
            if sheet.visible == "visible" and sheet.height
        }
    except fastexcel.FastExcelError:
        raise InputError(
            f"{name}: an archive, or a workbook that is damaged or locked. Unpack it, or save it "
            "again as .xlsx or CSV."
        ) from None


def parquet_as_text(raw: bytes, name: str) -> str:
    try:
        frame = pl.scan_parquet(raw)
        if frame.select(pl.len()).collect().item() * len(frame.collect_schema()) > MAX_CELLS:
            raise TooLargeError(f"{name}: past the limit of {MAX_CELLS:,} cells.")
        return frame.collect().write_csv()
    except pl.exceptions.PolarsError:
        raise InputError(f"{name}: not a Parquet file of one flat table. Save it as CSV.") from None
