"""The same two days of a solar site, as different exports lay them out."""

import io
from datetime import timedelta
from itertools import accumulate

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from accord.core.errors import InputError
from accord.energy.buildings import Entry, as_entry, read_buildings
from accord.energy.loads import read_loads
from accord.energy.loads.faults import suspicions
from tests.energy.loads.samples import says, times

STAMPS = times(count=96, minutes=30)
USE = [4 + n * 7 % 5 for n in range(96)]
SUN = [max(14 - abs(n % 48 - 25), 0) for n in range(96)]
NET = [use - sun for use, sun in zip(USE, SUN, strict=True)]
IN, OUT = [max(net, 0) for net in NET], [max(-net, 0) for net in NET]
TIMES = [f"{stamp:%H:%M}" for stamp in STAMPS[:48]]


def table(header, *columns, stamps=STAMPS):
    return [header, *(",".join(map(str, row)) for row in zip(stamps, *columns, strict=True))]


def register(kwh):
    return list(accumulate(kwh, initial=20_000))


def in_turns(kwh, at_night):
    return [each if (n % 48 < 14) == at_night else "" for n, each in enumerate(kwh)]


def day_rows(label, kwh):
    return [
        f"{label},{STAMPS[first]:%Y%m%d},{','.join(map(str, kwh[first : first + 48]))}"
        for first in (0, 48)
    ]


def nem12(channel, kwh):
    return [
        f"200,6001,E1B1,{channel},{channel},N1,77,kWh,30,",
        *(f"{row},A,,,," for row in day_rows(300, kwh)),
    ]


LAYOUTS = {
    "signed": table("time,Net (kWh)", NET),
    "import and export": table("time,Import kWh,Export kWh", IN, OUT),
    "export with a minus": table("time,Import kWh,Export kWh", IN, [-each for each in OUT]),
    "use and solar": table("time,Consumption kWh,Solar kWh", USE, SUN),
    "everything": table("time,Use kWh,PV kWh,From grid kWh,To grid kWh", USE, SUN, IN, OUT),
    "German": table("Zeit,Netzbezug [kWh],Einspeisung [kWh]", IN, OUT),
    "Dutch": table("Tijdstip,Afname (kWh),Teruglevering (kWh)", IN, OUT),
    "French": table("Horodate,Soutirage (kWh),Injection (kWh)", IN, OUT),
    "Spanish": table("Fecha,AE_kWh,AS_kWh", IN, OUT),
    "tariffs": table(
        "time,Import T1 kWh,Import T2 kWh,Export kWh", in_turns(IN, True), in_turns(IN, False), OUT
    ),
    "registers": table(
        "time,1-0:1.8.0 kWh,1-0:2.8.0 kWh",
        register(IN),
        register(OUT),
        stamps=[*STAMPS, STAMPS[-1] + timedelta(minutes=30)],
    ),
    "a row for each direction": [
        *table("time,Direction,Volume,Unit", ["Import"] * 96, IN, ["kWh"] * 96),
        *table("", ["Export"] * 96, OUT, ["kWh"] * 96)[1:],
    ],
    "a meter for each direction": [
        *table("time,entity_id,state (kWh)", ["sensor.hall_import"] * 96, IN),
        *table("", ["sensor.hall_export"] * 96, OUT)[1:],
    ],
    "channels by their codes": [
        *table("time,RegisterCode,Value kWh,RegisterRead", ["17#E1"] * 96, IN, [0] * 96),
        *table("", ["17#B1"] * 96, OUT, [0] * 96)[1:],
    ],
    "a row for each day": [
        "Readings in kWh",
        f"Type,Date,{','.join(TIMES)}",
        *day_rows("Import", IN),
        *day_rows("Export", OUT),
    ],
    "a column for each time": [
        ",".join(map(str, row))
        for row in (
            ["type", "unit", *STAMPS],
            ["grid_consumption", "kWh", *IN],
            ["grid_return", "kWh", *OUT],
        )
    ],
    "the unit in the title": ["Meter,Unit", "7,W", *table("time,Net", [2000 * net for net in NET])],
    "NEM12": ["100,NEM12,202407230000,A,B", *nem12("E1", IN), *nem12("B1", OUT), "900"],
    "ComStock": table(
        "timestamp,in.sqft,out.electricity.total.energy_consumption,"
        "out.electricity.pv.energy_consumption,out.natural_gas.total.energy_consumption",
        [9000] * 96,
        USE,
        [-sun for sun in SUN],
        [3] * 96,
        stamps=[stamp + timedelta(minutes=30) for stamp in STAMPS],
    ),
}


def assert_is_the_site(load):
    known = ~np.isnan(load.net_kw)
    assert load.net_kw[known].tolist() == pytest.approx([2 * net for net in NET])
    assert load.starts[known].astype("M8[s]").tolist() == STAMPS
    assert (load.net_kwh, load.interval_minutes) == (pytest.approx(sum(NET)), 30)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_signed_power(folder, layout):
    assert_is_the_site(folder.read(LAYOUTS[layout]))


def test_a_solar_meter_among_others_counts_as_export(folder):
    lines = table("time,meter,kWh", ["Hall"] * 96, USE) + table("", ["Roof PV"] * 96, SUN)[1:]
    assert [load.net_kwh for load in folder.read_all(lines)] == [sum(USE), -sum(SUN)]


def workbook(path, *names):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        book.add_worksheet("About").write(0, 0, "An export")
        for name in names:
            sheet = book.add_worksheet(name)
            sheet.write_row(2, 1, ["Time", "Import (kWh)", "Export (kWh)"])
            for column, values in enumerate([STAMPS, IN, OUT], 1):
                sheet.write_column(3, column, values)
    return path


def test_a_workbook_is_read_from_its_sheet_of_readings(tmp_path):
    assert_is_the_site(*read_loads(workbook(tmp_path / "one.xlsx", "Data")))
    several = Entry([workbook(tmp_path / "two.xlsx", "Hall", "Shop")])
    with pytest.raises(InputError, match=r"'Hall', 'Shop' all hold readings.*--sheet"):
        read_buildings([several], {})
    assert_is_the_site(*read_buildings([several], {"sheet": "Shop"}).values())


def test_parquet(tmp_path):
    text = "\n".join(LAYOUTS["ComStock"])
    pl.read_csv(io.StringIO(text), try_parse_dates=True).write_parquet(tmp_path / "a.parquet")
    assert_is_the_site(*read_loads(tmp_path / "a.parquet"))


@pytest.mark.parametrize(
    "parts",
    [
        [LAYOUTS["signed"][:49], LAYOUTS["signed"][:1] + LAYOUTS["signed"][49:]],
        [LAYOUTS["signed"][:73], LAYOUTS["signed"][:1] + LAYOUTS["signed"][49:]],
        [
            table("time,Net kWh", [net * (1 + 0.02 * (n >= 48)) for n, net in enumerate(NET)])[:73],
            LAYOUTS["signed"][:1] + LAYOUTS["signed"][49:],
        ],
        [
            table("time,Use kWh", USE),
            ["start,PV kWh", *(row for row in table("", SUN)[1:] if not row.endswith(",0"))],
        ],
        [table("time,Use kWh", USE), table("time,Solar kWh", SUN)],
        [table("time,Use kWh", [1] * 96), table("time,Net kWh", [net - 1 for net in NET])],
    ],
    ids=[
        "in sequence",
        "overlapping",
        "revised",
        "solar by day only",
        "use and solar",
        "two meters",
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_several_files_make_one_building(folder, parts, step):
    paths = [str(folder.write(lines, f"{number}.csv")) for number, lines in enumerate(parts)]
    assert_is_the_site(*read_buildings([as_entry("+".join(paths[::step]))], {}).values())


def test_one_message_asks_everything_and_its_advice_gives_the_right_numbers(folder):
    stamps = [f"{stamp:%d/%m/%Y %H:%M}" for stamp in times("2024-03-04 22:00", 9, 30)]
    lines = table("time,total,Annex", [5, 3, 4] * 3, [9] * 9, stamps=stamps)
    with pytest.raises(InputError, match="leaves 4 things open") as refusal:
        folder.read(lines)
    for advice in ("--date-order dmy", "--unit kWh", "'Annex=add'", "--stamps start"):
        assert advice in str(refusal.value)
    load = folder.read(
        lines, date_order="dmy", unit="kWh", columns={"Annex": "add"}, stamps="start"
    )
    assert load.net_kwh == 36 + 81
    assert says(load, "'total' + 'Annex'")


def test_a_title_can_say_that_a_lone_column_is_export(folder):
    assert folder.read(["Meter data export", *table("time,kWh", USE)]).net_kwh == sum(USE)
    for title in ("Meter data export", "Einspeisung"):
        with pytest.raises(InputError, match="it may be export, as the title says"):
            folder.read([title, *table("time,kWh", OUT)])


HALL, SHOP, WORKS = USE, [2 + n % 3 for n in range(96)], [3 + n * 5 % 4 for n in range(96)]


@pytest.mark.parametrize(
    "name",
    ["Production", "Main Building", "Main Hall", "Sports Facility", "Chiller Plant", "Export hall"],
)
def test_a_buildings_name_does_not_make_it_something_else(folder, name):
    expected = [sum(HALL), sum(SHOP), sum(WORKS)]
    wide = table(f"time,Library kWh,Gym kWh,{name} kWh", HALL, SHOP, WORKS)
    sites = zip(["Library", "Gym", name], [HALL, SHOP, WORKS], strict=True)
    long = [
        "time,Site,kWh",
        *(row for site, kwh in sites for row in table("", [site] * 96, kwh)[1:]),
    ]
    assert [load.net_kwh for load in folder.read_all(wide)] == expected
    assert sorted(load.net_kwh for load in folder.read_all(long)) == sorted(expected)


@pytest.mark.parametrize("columns", [{}, {"Library": "building", "Gym": "building"}])
def test_the_total_of_some_buildings_is_not_one_more(folder, columns):
    lines = table("time,Library kWh,Gym kWh,Total kWh", HALL, SHOP, np.add(HALL, SHOP))
    assert [load.net_kwh for load in folder.read_all(lines, columns=columns)] == [
        sum(HALL),
        sum(SHOP),
    ]


def test_a_total_below_its_unknown_neighbours_together_covers_none(folder):
    with pytest.raises(InputError, match="give only --column 'Total kWh=building'"):
        folder.read(table("time,Total kWh,Annex kWh,Gym kWh", [7] * 96, SHOP, WORKS))


def test_the_meters_of_one_site_are_added_up(folder):
    meters = [("Library,M1", HALL), ("Library,M2", SHOP), ("Gym,M3", WORKS)]
    lines = [
        "time,Site,Meter,kWh",
        *(row for key, kwh in meters for row in table("", [key] * 96, kwh)[1:]),
    ]
    assert [load.net_kwh for load in folder.read_all(lines)] == [sum(WORKS), sum(HALL) + sum(SHOP)]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (LAYOUTS["import and export"], table("time,PV kWh", SUN), "already taken off"),
        (
            table("time,Use kWh", USE),
            table("time,AC Energy (kWh)", SUN),
            "solar power, by its shape",
        ),
        (
            table("time,Consumption kWh", IN),
            table("time,Consumption kWh", OUT),
            "1.csv:NAME=export",
        ),
        (
            table("time,kWh", HALL)[:61],
            table("time,kWh", WORKS)[:1] + table("", WORKS)[49:],
            "overlap for only 6 hours",
        ),
    ],
)
def test_files_that_may_not_simply_add_up_are_refused(folder, first, second, message):
    with pytest.raises(InputError, match=message):
        read_buildings([Entry([folder.write(first, "0.csv"), folder.write(second, "1.csv")])], {})


def test_a_role_can_be_given_for_one_file(folder):
    files = [
        folder.write(table("time,Consumption kWh", kwh), name)
        for name, kwh in (("in.csv", IN), ("out.csv", OUT))
    ]
    assert_is_the_site(
        *read_buildings([Entry(files)], {"columns": {"out.csv:Consumption kWh": "export"}}).values()
    )


def test_a_register_that_stalls_is_pointed_out(folder):
    stalled = [*USE[:40], 0, 0, 0, sum(USE[40:44]), *USE[44:]]
    assert "Possible stall" in suspicions(folder.read(table("time,kWh", stalled)))[0]
    assert suspicions(folder.read(table("time,kWh", USE))) == []
