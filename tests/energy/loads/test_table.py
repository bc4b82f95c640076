import pytest

from accord.core.errors import InputError, TooLargeError
from accord.energy.loads import read_loads
from tests.energy.loads.samples import (
    DAY,
    EXPECTED,
    HEADER,
    TOTALS,
    rows,
    says,
    select_day,
    times,
    totals,
)

ROWS = rows()
CLEAN = [HEADER, *ROWS]
BARE_HEADER = HEADER.replace("_kw", "")

LAYOUTS = {
    "clean": CLEAN,
    "tabs": [line.replace(",", "\t") for line in CLEAN],
    "pipes": [line.replace(",", " | ") for line in CLEAN],
    "semicolons": [line.replace(",", ";") for line in CLEAN],
    "decimal commas": [line.replace(",", ";").replace(".", ",") for line in CLEAN],
    "sep line": ["sep=~", *(line.replace(",", "~") for line in CLEAN)],
    "quoted": [",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN],
    "capitals": [line.upper() for line in CLEAN],
    "title": ["Load report; site 4, north", "", *CLEAN],
    "metadata": [
        "Exported,2024-08-01 10:00",
        "Meter,12345",
        "Period,2024-07-21,2024-07-22",
        *CLEAN,
    ],
    "comments": ["# by hand, mostly", HEADER, "# a, b", *ROWS[:5], f"#{ROWS[9]}", *ROWS[5:]],
    "commented header": [f"# {HEADER}", *ROWS],
    "group row": ["When,Electricity,,,", *CLEAN],
    "unit row": [BARE_HEADER, ",kW,kW,kW,kW", *ROWS],
    "empty rows": ["", HEADER, ",,,,", *ROWS[:3], "  ", *ROWS[3:], ",,,,"],
    "repeated header": ["Site 4", HEADER, *ROWS[:9], "Site 4", HEADER, *ROWS[9:]],
    "footer": [*CLEAN, "Total,1,2,3,6", ",1,2,3,6", "End of report"],
    "trailing delimiters": [f"{line},," for line in CLEAN],
    "index": [f",{HEADER}", *(f"{n},{row}" for n, row in enumerate(ROWS))],
    "numbered": [f"#,{HEADER}", *(f"{n},{row}" for n, row in enumerate(ROWS, 1))],
    "reversed columns": [",".join(line.split(",")[::-1]) for line in CLEAN],
    "newest first": [HEADER, *ROWS[::-1]],
    "short rows": [f"{HEADER},remarks", *ROWS],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_as_the_clean_file(folder, layout):
    assert folder.kwh(LAYOUTS[layout]) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "site.csv"
    path.write_bytes("\r\n".join(["Büro", *CLEAN]).encode(encoding))
    assert select_day(read_loads(path), DAY).kwh[0].tolist() == EXPECTED


def test_columns_without_a_header_are_named_by_position(folder):
    assert folder.total(totals(times())[1:]) == TOTALS
    with pytest.raises(InputError, match="--column 'column 3=add'"):
        folder.read(ROWS)


def test_a_skipped_row_is_noted(folder):
    assert says(folder.read([*CLEAN, "Total,1,2,3,6"]), "Skipped line 26")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER], "no readings"),
        (["just some words"], "no readings"),
        ([HEADER, *ROWS[:4], "soon,1,2,3,9", *ROWS[4:]], "line 6: 'soon' is not a timestamp"),
        ([HEADER, "2024-07-2x 00:00,1,2,3,9", *ROWS[1:]], "line 2: .* is not a timestamp"),
        ([HEADER, *ROWS[:4], "timestamp,lights_kw,hvac_kw,a,b", *ROWS[4:]], "line 6: .* header"),
        ([HEADER, *(row.replace(".", ",") for row in ROWS)], "line 2: the row has more cells"),
        ([HEADER, ROWS[0], f'"{ROWS[1]}', *ROWS[2:]], "line 3: a quotation does not end"),
    ],
)
def test_broken_tables_are_refused(folder, lines, message):
    with pytest.raises(InputError, match=rf"site\.csv.*{message}"):
        folder.read(lines)


def test_size_limits(folder):
    path = folder.path / "large.csv"
    with path.open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(TooLargeError, match="200 MB"):
        read_loads(path)
    with pytest.raises(TooLargeError, match="1,000 columns"):
        folder.read([HEADER + ",x" * 1000, *ROWS])


def test_reading_stops_at_the_limit_of_cells(folder, monkeypatch):
    monkeypatch.setattr("accord.energy.loads.table.MAX_CELLS", 20)
    with pytest.raises(TooLargeError, match="past the limit"):
        folder.read([*CLEAN, '"never reached', *ROWS])
