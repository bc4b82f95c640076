import pytest

from accord.core.errors import InputError
from tests.energy.loads.samples import says, times


def file_of(*cells, delimiter=";", header="kW"):
    """A day whose first hours hold these cells, and whose others hold 7."""
    filled = [*cells, *["7"] * (24 - len(cells))]
    body = (f'{time}{delimiter}"{cell}"' for time, cell in zip(times(), filled, strict=True))
    return [f"timestamp{delimiter}{header}", *body]


def quarter_hours(header, cell, *above):
    return [*above, header, *(f"{time},{cell}" for time in times(count=96, minutes=15))]


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        (["1,234.5"], ",", 1234.5),
        (["1.234,5"], ";", 1234.5),
        (["1\N{NO-BREAK SPACE}234,5"], ";", 1234.5),
        (["1'234.5"], ";", 1234.5),
        (["1.2345E+03"], ";", 1234.5),
        (["\N{FULLWIDTH DIGIT FOUR}.5"], ",", 4.5),
        (["1.234"], ",", 1.234),
        (["1,234"], ";", 1.234),
        (["1.234", "0.5"], ";", 1.234),
        (["1.234", "0,5"], ";", 1234),
        (["1,234", "1,234,567"], ",", 1234),
        (["1,234", "0,125"], ",", 1.234),
    ],
)
def test_decimal_marks_follow_the_evidence(folder, cells, delimiter, expected):
    assert folder.total(file_of(*cells, delimiter=delimiter))[0] == expected


@pytest.mark.parametrize(
    ("cell", "delimiter", "point", "comma"),
    [("1.234", ";", 1.234, 1234), ("1,234", ",", 1234, 1.234)],
)
def test_an_unconventional_mark_needs_the_option(folder, cell, delimiter, point, comma):
    lines = file_of(cell, delimiter=delimiter)
    with pytest.raises(InputError, match=r"line 2: .*--decimal"):
        folder.read(lines)
    assert folder.total(lines, decimal="point")[0] == point
    assert folder.total(lines, decimal="comma")[0] == comma


def test_an_ignored_column_can_settle_the_mark(folder):
    assert folder.total(["time;kW;temperature", *(f"{t};1.234;21.5" for t in times())])[0] == 1.234


def test_evidence_overrides_the_decimal_option(folder):
    assert says(folder.read(file_of("0,5"), decimal="point"), "--decimal point is not applied")


@pytest.mark.parametrize("cell", ["about 5", "inf", "1e999", "1_000", "2.5", "12²", "5 kVA"])
def test_an_unreadable_cell_is_named(folder, cell):
    with pytest.raises(InputError, match=rf"line 3: '{cell}' in column 'kW'"):
        folder.read(file_of("0,5", cell))


@pytest.mark.parametrize(
    "lines",
    [
        quarter_hours("timestamp,Load (kW)", 8),
        quarter_hours("timestamp,load_kwh", 2),
        quarter_hours("timestamp,TotalKWh", 2),
        quarter_hours("timestamp,K Wh", 2),
        quarter_hours("timestamp,load_k_w", 8),
        quarter_hours("timestamp,Kilo Watts", 8),
        quarter_hours("timestamp,Power [W]", 8000),
        quarter_hours("timestamp,load_w", 8000),
        quarter_hours("timestamp,Energy (kilowatt-hours)", 2),
        quarter_hours("timestamp,Demand (kWh/h)", 8),
        quarter_hours("timestamp,demand MW", 0.008),
        quarter_hours("timestamp,Electricity:Facility [J]", 7_200_000),
        quarter_hours("timestamp,kWh per interval", 2.0),
        quarter_hours("timestamp,load", "2 kWh"),
        quarter_hours("timestamp,value,Unit", "2,KWH"),
        quarter_hours("timestamp,load", 2, "Consumption in kWh", "Peak: 450 kW"),
        quarter_hours("timestamp,load", 8000, "Unit:,W"),
        quarter_hours(",(kWh)", 2, "timestamp,load"),
    ],
    ids=lambda lines: " ".join(lines[:2]),
)
def test_units_wherever_they_are_written(folder, lines):
    assert folder.total(lines) == [8] * 24


@pytest.mark.parametrize(
    "title", [[], ["Contract: 500 kW"], ["Peak (kW),450"], ["Price per kWh"], ["12 W Main St"]]
)
def test_short_intervals_need_a_unit(folder, title):
    lines = quarter_hours("timestamp,load", 2, *title)
    with pytest.raises(InputError, match=r"15 minutes but no unit.*--unit"):
        folder.read(lines)
    assert folder.total(lines, unit="kw") == [2] * 24
    assert folder.total(lines, unit="KWH") == [8] * 24


def test_hourly_readings_need_no_unit(folder):
    assert says(folder.read(file_of(header="load")), "taken as kW")


def test_the_header_overrides_the_unit_option(folder):
    assert folder.total(file_of(), unit="W") == [7] * 24
    assert says(folder.read(file_of(), unit="W"), "--unit W is not applied")


def test_a_foreign_unit_in_the_unit_column_is_refused(folder):
    with pytest.raises(InputError, match="line 2: 'therms'"):
        folder.read(quarter_hours("timestamp,usage,units", "2,therms"))
