import csv

import numpy as np

from accord.energy.loads import all_days, read_loads

COLUMNS = (
    ("Fans:Electricity", "Cooling:Electricity", "Heating:Electricity"),
    ("InteriorLights:Electricity",),
    ("InteriorEquipment:Electricity",),
    ("Electricity:Facility",),
)


def test_the_reference_buildings_match_their_columns(corpus):
    paths = sorted((corpus / "buildings").glob("*.csv"))
    usable, left_out = all_days([read_loads(path) for path in paths])
    assert (len(usable), usable[0].day, usable[-1].day, left_out) == (365, "01-01", "12-31", {})
    year = np.concatenate([loads.kwh for loads in usable], axis=1)
    for path, kwh in zip(paths, year, strict=True):
        with path.open(newline="") as file:
            expected = np.array(
                [
                    [sum(float(row[f"{name} [kW](Hourly)"]) for name in use) for use in COLUMNS]
                    for row in csv.DictReader(file)
                ]
            )
        expected[:, 3] -= expected[:, :3].sum(axis=1)
        np.testing.assert_allclose(kwh, expected, atol=1e-6)
