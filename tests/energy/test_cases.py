"""Small files that each stand for a kind of meter export, with the right results."""

import json
from pathlib import Path

import pytest

from accord.energy import share

CASES = Path(__file__).parent / "cases"


def beside(name, partner="flat", **options):
    return share([CASES / f"{name}.csv", CASES / f"{partner}.csv"], 100, **options).to_dict()


def kwh_on(name, day):
    result = share([CASES / f"{name}.csv"] * 2, 1000, day).to_dict()
    return sum(map(sum, result["demand_kwh"][0]))


@pytest.fixture
def loads(run):
    def read(name, *options):
        status, out, error = run("loads", CASES / f"{name}.csv", *options, "--json")
        assert status == 0, error
        return json.loads(out)["buildings"]

    return read


def test_a_peak_on_a_day_with_less_unmet_demand_is_found():
    result = beside("peak-on-another-day", "flat-two-days", shares="60,40")
    assert result["day"] == "2024-06-04"
    assert result["above_limit"] == [{"hour": 12, "minute": 0, "load_kw": 160, "limit_kw": 100}]


@pytest.mark.parametrize("periods", ["hourly", "0-24", "6-18,18-6"])
@pytest.mark.parametrize("spare", ["pool", "negotiate"])
def test_a_quarter_hour_peak_is_unmet_whatever_the_periods(periods, spare):
    result = beside("quarter-hour-peak", periods=periods, spare=spare)
    assert result["above_limit"] == [{"hour": 12, "minute": 0, "load_kw": 210, "limit_kw": 100}]
    assert sum(result["unmet_kwh"]["after"]) == pytest.approx(27.5, abs=0.3 * (spare != "pool"))
    assert "100%" not in " ".join(result["findings"])


def test_export_is_a_negative_load():
    result = beside("net-export", "flat-two-days")
    assert (result["verdict"]["peak_kw"], result["verdict"]["peak_at"]) == (160, "2024-06-03 19:00")


@pytest.mark.parametrize(
    ("name", "day", "kwh"),
    [
        ("tiny-negative", "06-03", 166.25),
        ("two-registers", "06-03", 24),
        ("idle-register", "02-04", 208),
        ("interval-changes", "06-03", 24),
        ("interval-changes", "06-04", 24),
        ("import-export-rows", "06-03", -24),
        ("load-and-solar", "06-03", 480),
        ("real-power", "06-03", 240),
    ],
)
def test_a_days_energy(name, day, kwh):
    assert kwh_on(name, day) == pytest.approx(kwh, abs=0.005)


def test_a_clock_change_shows_that_stamps_mark_ends(loads):
    (building,) = loads("ends-shown-by-clock-change")
    assert (building["peak_kw"], building["peak_at"][-5:], building["missing_hours"]) == (
        40,
        "12:45",
        0,
    )


def test_import_and_export_as_rows(loads):
    (building,) = loads("import-export-rows")
    assert (building["import_kwh"], building["export_kwh"]) == (76, 100)


def test_solar_lowers_the_peak(loads):
    assert loads("load-and-solar")[0]["peak_kw"] == 20


def test_a_charger_may_or_may_not_be_behind_the_buildings_meter(run, loads):
    status, _, error = run("loads", CASES / "building-and-charger.csv")
    assert status == 2
    assert "=other' if the total includes it" in error
    advice = error.split("includes it, --column '")[1].split("'")[0]
    assert loads("building-and-charger", "--column", advice)[0]["net_kwh"] == 1356


@pytest.mark.parametrize(("name", "kwh"), [("wide", [240, 480, 996]), ("long", [120, 120])])
def test_one_file_may_hold_a_campus(loads, name, kwh):
    buildings = loads(name)
    assert [each["net_kwh"] for each in buildings] == kwh
    result = share(CASES / f"{name}.csv", 100).to_dict()
    assert result["buildings"] == [each["name"] for each in buildings]


@pytest.mark.parametrize(
    ("name", "words"), [("dropout", "exactly zero for 6 hours"), ("spike", "65,535.0 kW")]
)
def test_odd_readings_are_pointed_out_beside_the_verdict(run, tmp_path, name, words):
    files = [CASES / f"{name}.csv", CASES / "flat-two-days.csv"]
    out = run("energy", *files, "--limit-kw", 100, "--out", tmp_path)[1]
    assert words in " ".join(out.split("\n\n")[0].split())
    assert words in (tmp_path / "report.html").read_text().split("<h2>")[0]
    assert words in " ".join(run("loads", files[0])[1].split())
