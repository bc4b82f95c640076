import re
from itertools import accumulate

import numpy as np
import pytest
from pydantic import ValidationError

from accord.core.errors import InputError
from accord.energy.loads import ReadOptions
from tests.energy.loads.samples import TOTALS, says, times


def constant(columns):
    cells = ",".join(map(str, columns.values()))
    return [",".join(["timestamp", *columns]), *(f"{time},{cells}" for time in times())]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Fans": 1, "Cooling": 2, "Lighting": 4, "Plug loads": 8}, [3, 4, 8, 0]),
        ({"HVAC equipment": 1, "Water heater": 2, "Lifts": 4}, [1, 0, 0, 6]),
        ({"INTERIORLIGHTS:ELECTRICITY": 1, "ELECTRICITY:FACILITY": 9}, [0, 1, 0, 8]),
        ({"hvac": 1, "other": 2, "total": 9}, [1, 0, 0, 8]),
        ({"Current demand (kW)": 5}, [0, 0, 0, 5]),
        ({"Total (kWh/60min)": 5, "HVAC": 1}, [1, 0, 0, 4]),
        ({"Building A (kW)": 5}, [0, 0, 0, 5]),
        ({"Main Street electricity": 5}, [0, 0, 0, 5]),
        ({"Office kW": 5}, [0, 0, 0, 5]),
        ({"Stromverbrauch (kWh)": 5}, [0, 0, 0, 5]),
        ({"Thermal storage pump kW": 1, "Gas boiler pump kW": 2}, [3, 0, 0, 0]),
        ({"Solar thermal pump kW": 1, "10 ton chiller kW": 2, "Wärmepumpe kW": 4}, [7, 0, 0, 0]),
        ({"Variable speed fans": 1, "High pressure pumps": 2}, [3, 0, 0, 0]),
        ({"Low voltage equipment": 1, "Low-voltage lighting": 2}, [0, 2, 1, 0]),
        ({"hvac": 1, "lights": 2, "equipment": 3, "total": 9, "kitchen": 1}, [1, 2, 3, 3]),
        ({"Total HVAC": 3, "fans": 1, "cooling": 2}, [3, 0, 0, 0]),
        ({"hvac": 1, "fans": 2}, [3, 0, 0, 0]),
        ({"lights_kw": 2, "lights_wh": 2000}, [0, 2, 0, 0]),
        ({"Usage (kWh)": 5, "Demand (kW)": 5}, [0, 0, 0, 5]),
        ({"Total (kWh)": 5, "Demand (kW)": 7}, [0, 0, 0, 5]),
        ({"hvac_w": 2000, "lights": 1000}, [2, 1, 0, 0]),
        ({"hvac": 10.1, "total": 10}, [10.1, 0, 0, -0.1]),
        ({"Usage (kWh)": 5, "Demand (kW)": 7}, [0, 0, 0, 5]),
        ({"hvac": 1, "Shop total": 2}, [1, 0, 0, 1]),
        ({"hvac": 1, "Meter": 77, "building_id": 3}, [1, 0, 0, 0]),
        ({"Mains A (kW)": 5, "Mains B (kW)": 4, "Home oven (kW)": 2}, [0, 0, 0, 9]),
        ({"Usage (kWh)": 5, "Standing charge": 2, "Foo": 90}, [0, 0, 0, 5]),
    ],
)
def test_columns_go_to_their_uses(folder, columns, expected):
    assert folder.kwh(constant(columns))[0] == expected


@pytest.mark.parametrize(
    "name",
    [
        "Heating:Gas [kW](Hourly)",
        "NaturalGas:Facility [J]",
        "Electricity:Facility [kW](Monthly)",
        "Cooling (kBtu)",
        "Outdoor temp",
        "Cooling setpoint",
        "Price (EUR/kWh)",
        "Reactive power",
        "Total kVAh",
        "Lights (W/m2)",
        "Daylight saving",
        "Gas kW",
        "Gas consumption (kWh)",
        "Kitchen gas kWh",
        "Gas heating kW",
        "Water Heater:WaterSystems:Gas [kW](Hourly)",
        "out.natural_gas.range_oven.energy_consumption",
        "DistrictCooling:Facility [J]",
        "Steam (kWh)",
        "Solar thermal kW",
        "Temperature",
        "Temperature outside",
        "Voltage (V)",
        "Voltage L1",
        "Fan speed",
        "Pump status",
        "Wind speed (m/s)",
        "Spot price",
        "Daily total kWh",
        "Hot water (litres)",
        "Cooling (kWth)",
        "OAT degF",
        "CO2 (ppm)",
    ],
)
def test_what_is_no_electric_load_is_ignored_with_a_note(folder, name):
    lines = constant({"hvac": 1, name: 77})
    assert folder.kwh(lines)[0] == [1, 0, 0, 0]
    assert says(folder.read(lines), f"Ignored '{name}'")


@pytest.mark.parametrize(
    "name",
    [
        "Steam oven kW",
        "Generator kW",
        "Generator room kW",
        "Steam generator kW",
        "Gas boiler kW",
        "Gas heat pump kW",
        "Gas and electricity kWh",
        "Carbon lab kW",
        "Daily Planet kW",
        "Hot water generation kW",
        "Load without PV (kW)",
        "Heat (kWh)",
        "Load after solar kW",
        "Import net of solar kWh",
    ],
)
def test_one_word_does_not_drop_a_load(folder, name):
    for lines in (constant({"lights": 1, name: 2}), constant({name: 2})):
        with pytest.raises(InputError, match=re.escape(f"--column '{name}=")):
            folder.read(lines)
        assert folder.kwh(lines, columns={name: "equipment"})[0][2] == 2


def test_an_unknown_column_cannot_change_a_full_set(folder):
    full = {"hvac": 1, "lights": 2, "equipment": 3, "total": 9}
    assert folder.kwh(constant({**full, "Steam oven kW": 1}))[0] == [1, 2, 3, 3]


@pytest.mark.parametrize(
    "name",
    [
        "PV (kW)",
        "ElectricityProduced:Facility [kW]",
        "Rooftop solar kW",
        "PV AC output kW",
        "Export kWh",
    ],
)
def test_generation_and_export_are_taken_off(folder, name):
    assert folder.kwh(constant({"hvac": 1, name: 77}))[0] == [1, 0, 0, -77]


def test_a_named_load_is_the_total_only_when_it_stands_alone(folder):
    assert folder.total(constant({"District Office kW": 2})) == [2] * 24
    with pytest.raises(InputError, match="--column 'District Office kW=other'"):
        folder.read(constant({"lights": 1, "District Office kW": 2}))


@pytest.mark.parametrize(
    "name", ["Water m3", "Water (litres)", "Water", "Wärme (kWh)", "Chaleur (kW)", "Visitors"]
)
def test_a_lone_column_is_not_the_total_whatever_it_says(folder, name):
    with pytest.raises(InputError, match="--column"):
        folder.read(constant({name: 5}))
    assert folder.total(constant({name: 5}), columns={name: "total"}) == [5] * 24


def test_a_group_row_can_mark_columns_as_gas(folder):
    lines = [",Electricity,,Gas,", *constant({"total": 9, "fans": 1, "heating": 5, "sum": 50})]
    assert folder.kwh(lines)[0] == [1, 0, 0, 8]


@pytest.mark.parametrize("name", ["kitchen", "lights and plugs", "non-HVAC", "4711"])
def test_an_unknown_column_needs_the_option(folder, name):
    lines = constant({"hvac": 1, name: 2})
    with pytest.raises(InputError, match=f"--column '{name}=other'"):
        folder.read(lines)
    assert folder.kwh(lines, columns={name.upper(): "Equipment"})[0] == [1, 0, 2, 0]
    assert folder.kwh(lines, columns={name: "ignore"})[0] == [1, 0, 0, 0]


def test_an_option_for_another_file_is_noted(folder):
    assert says(folder.read(constant({"kW": 1}), columns={"x": "hvac"}), "'x=hvac' is not applied")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Usage (kWh)": 5, "Consumption (kWh)": 7}, "may measure the same"),
        ({"hvac": 5, "fans": 2}, "may include the other hvac columns"),
        ({"gas": 5}, "no column holds an electric load. Ignored 'gas'"),
        ({"hvac": 5, "lights": 2, "total": 6}, "the total 'total' is below"),
    ],
)
def test_columns_that_do_not_add_up_are_refused(folder, columns, message):
    with pytest.raises(InputError, match=message):
        folder.day(constant(columns))


def register(header, *beside):
    cells = zip(times(), accumulate(TOTALS), *beside, strict=True)
    return [f"timestamp,{header}", *(",".join(map(str, row)) for row in cells)]


@pytest.mark.parametrize(
    "name", ["Meter reading (kWh)", "Cumulative lights (kWh)", "Zählerstand kWh"]
)
def test_a_register_is_read_by_its_rises(folder, name):
    assert folder.total(register(name)) == TOTALS[1:]


def test_a_short_rising_column_may_be_either(folder):
    with pytest.raises(
        InputError, match=r"'kWh=register' for the first.*'kWh=total' for the second"
    ):
        folder.read(register("kWh"))
    assert folder.total(register("kWh"), columns={"kWh": "register"}) == TOTALS[1:]


def curve(values, name="kWh"):
    stamps = times(count=len(values))
    return [f"timestamp,{name}", *(f"{t},{v}" for t, v in zip(stamps, values, strict=True))]


@pytest.mark.parametrize(
    ("values", "kwh"),
    [
        ([*range(10, 250, 10)] * 3, 710),
        ([50_000 + 10 * hour if hour < 40 else 10 * (hour - 39) for hour in range(72)], 710),
        ([50_000 + 10 * hour - 9_000 * (hour > 30) for hour in range(72)], 700),
        ([0 if hour == 30 else 50_000 + 10 * hour for hour in range(72)], 710),
    ],
    ids=["each midnight", "once", "a replaced meter", "a missed reading"],
)
def test_a_register_that_resets_makes_no_spike(folder, values, kwh):
    load = folder.read(curve(values))
    assert (load.net_kwh, np.nanmax(load.net_kw), np.nanmin(load.net_kw)) == (kwh, 10, 10)
    assert folder.read(curve(values), columns={"kWh": "import"}).net_kwh == kwh


@pytest.mark.parametrize(
    "day",
    [
        [*range(10, 30), 25, 20, 15, 12],
        [10] * 6 + [*range(12, 40, 2)] + [10] * 4,
        [5] * 8 + [50] * 10 + [5] * 6,
    ],
    ids=["a late peak", "switched off at night", "a timer"],
)
def test_a_load_curve_is_no_register(folder, day):
    assert folder.total(curve(day * 3)) == day


def test_a_register_gives_way_to_consumption(folder):
    assert folder.total(register("Total (kWh),Usage (kWh)", TOTALS)) == TOTALS


def test_a_rising_load_can_be_vouched_for(folder):
    rising = list(accumulate(TOTALS))
    assert folder.total(register("kW")) == rising
    assert folder.total(register("kWh"), columns={"kwh": "total"}) == rising


def test_options_take_any_letter_case():
    options = ReadOptions(unit="mwh", gaps="Zero", date_order="DMY", timezone="europe/berlin")
    assert (options.unit, options.gaps, options.date_order) == ("MWh", "zero", "dmy")
    assert options.timezone == "Europe/Berlin"


@pytest.mark.parametrize(
    "fields", [{"unit": "kVA"}, {"timezone": "../x"}, {"columns": {"a": "b"}}, {"units": "kW"}]
)
def test_unknown_options_are_refused(fields):
    with pytest.raises(ValidationError):
        ReadOptions(**fields)
