"""A study's rows as CSV or Parquet."""

import io
from pathlib import Path
from typing import IO

import polars as pl

from accord.core.errors import InputError
from accord.core.files import StrPath, replacing
from accord.rendering.cells import as_text
from accord.studies.store.results import Results

_LONGEST_HEADER = 10**7


def write_export(results: Results, to: StrPath) -> int:
    """Returns the number of rows."""
    write = {".csv": _write_csv, ".parquet": _write_parquet}.get(Path(to).suffix.lower())
    if write is None:
        raise InputError(f"{to}: end the name in .csv or .parquet, which sets the format.")
    if not _may_replace(Path(to), results):
        raise InputError(
            f"{to} exists, and is not a study's export with these columns. Choose another name."
        )
    with replacing(to) as file:
        return write(results, file)


def _may_replace(path: Path, results: Results) -> bool:
    """An export is known by its columns, so one to which a column was added is kept."""
    try:
        if not path.is_file():
            return not path.exists()
        if not path.stat().st_size:
            return True
        with path.open("rb") as file:
            if path.suffix.lower() == ".csv":
                names = file.readline(_LONGEST_HEADER).decode().rstrip("\r\n").split(",")
            else:
                names = list(pl.read_parquet_schema(file))
    except (OSError, UnicodeDecodeError, pl.exceptions.PolarsError):
        return False
    is_export = names[:1] + names[-2:] == ["cell", "error", "trial_seconds"]
    return is_export and set(names) <= set(results.schema)


def _write_csv(results: Results, file: IO[bytes]) -> int:
    file.write(pl.DataFrame(schema=results.schema).write_csv().encode())
    rows = 0
    texts = [key for key, kind in results.schema.items() if kind == pl.String]
    for chunk in results.chunks():
        guarded = (
            pl.col(key).replace({text: as_text(text) for text in chunk[key].drop_nulls().unique()})
            for key in texts
            if chunk[key].null_count() < len(chunk)
        )
        file.write(chunk.with_columns(guarded).write_csv(include_header=False).encode())
        rows += len(chunk)
    return rows


def _write_parquet(results: Results, file: IO[bytes]) -> int:
    frame, buffer = results.frame(), io.BytesIO()
    frame.write_parquet(buffer)  # In memory first, so that a full disk is an ordinary OSError.
    file.write(buffer.getbuffer())
    return len(frame)
