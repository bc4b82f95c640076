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
    with pytest.raises(InputError, match="--decimal point or --decimal comma"):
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
        folder.read(file_of("0,5", cell, "1,5"))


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
    with pytest.raises(InputError, match="no column holds an electric load"):
        folder.read(quarter_hours("timestamp,usage,units", "2,therms"))


@pytest.mark.parametrize(
    "header", ["Load (1000 kW)", "Load (kW x 1000)", "kW ('000)", "thousand kW", "Load [10^3 kW]"]
)
def test_a_multiple_of_a_unit_needs_the_option(folder, header):
    with pytest.raises(InputError, match=r"multiple of a unit.*--unit"):
        folder.read(file_of(header=header))
    assert folder.total(file_of(header=header), unit="MW") == [7000] * 24


def test_a_multiple_in_the_title_needs_the_option(folder):
    with pytest.raises(InputError, match="multiple of a unit"):
        folder.read(["Values in 1000 kW", *file_of(header="load")])
    assert folder.total(["Contract: 1000 kW", *file_of(header="load")]) == [7] * 24


@pytest.mark.parametrize("header", ["Chiller 10 kW", "Load (kWh/10min)", "Annex 2 lights kW"])
def test_a_number_near_a_unit_is_no_multiple(folder, header):
    assert folder.total(file_of(header=header)) == [7] * 24


@pytest.mark.parametrize("cell", ["-999", "-9999", "-99999", "-9999,0", "-999.9"])
def test_a_sentinel_is_a_gap(folder, cell):
    lines = file_of("5", cell)
    assert folder.day(lines).hours[:2] == (0, 2)
    assert folder.total(lines, gaps="interpolate")[:3] == [5, 6, 7]
