import csv
import json
import shlex

import numpy as np
import pytest

from accord.energy.loads import read_loads

COLUMNS = (
    ("Fans:Electricity", "Cooling:Electricity", "Heating:Electricity"),
    ("InteriorLights:Electricity",),
    ("InteriorEquipment:Electricity",),
    ("Electricity:Facility",),
)


def test_the_reference_buildings_match_their_columns(corpus):
    paths = sorted((corpus / "buildings").glob("*.csv"))
    assert paths
    for path in paths:
        kwh = read_loads(path)[0].kw[:, 0]
        with path.open(newline="") as file:
            expected = np.array(
                [
                    [sum(float(row[f"{name} [kW](Hourly)"]) for name in use) for use in COLUMNS]
                    for row in csv.DictReader(file)
                ]
            )
        expected[:, 3] -= expected[:, :3].sum(axis=1)
        np.testing.assert_allclose(kwh, expected, atol=1e-6)


def test_real_meters_give_their_expected_figures(corpus, run):
    for name, expected in json.loads((corpus / "meters" / "expected.json").read_text()).items():
        options = shlex.split(expected.pop("options", ""))
        status, out, error = run("loads", corpus / "meters" / name, *options, "--json")
        assert status == 0, error
        (building,) = json.loads(out)["buildings"]
        assert {key: building[key] for key in expected} == pytest.approx(expected, abs=0.002), name


def test_three_solar_sites_on_one_connection(corpus, run, tmp_path):
    files = [corpus / "meters" / "aew" / f"{name}.csv" for name in "ABC"]
    limits = ["--limit-kw", 60, "--export-limit-kw", 150]
    result = json.loads(run("energy", *files, *limits, "--out", tmp_path, "--json")[1])
    year = result["all_days"]
    assert (year["peak_kw"], year["intervals_above_limit"]) == (75.22, 96)
    assert (year["kwh_above_limit"], year["unmet_after_kwh"]) == (115.035, 115.035)
    assert (year["intervals_above_export_limit"], result["suspect_readings"]) == (1017, [])
