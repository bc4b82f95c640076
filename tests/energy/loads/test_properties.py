from contextlib import suppress
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accord.core.errors import InputError
from accord.energy.loads import dates
from tests.energy.loads.samples import HEADER, rows, times

# Every example overwrites the one file, so they can share a folder.
repeatable = settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@settings(repeatable, max_examples=50)
@given(
    watts=st.lists(st.integers(0, 5_000_000), min_size=24, max_size=24),
    minutes=st.sampled_from([5, 15, 30, 60]),
    unit=st.sampled_from(["kW", "kWh"]),
    european=st.booleans(),
    ending=st.booleans(),
)
def test_the_form_of_an_export_does_not_change_its_energy(
    folder, watts, minutes, unit, european, ending
):
    watts[3:5] = [2000, 1000]  # A load that only ever rises would pass for a register.
    per_hour = 60 // minutes
    stamps = times(count=24 * per_hour + 1, minutes=minutes)[ending:][: 24 * per_hour]
    divisor = 1000 * (per_hour if unit == "kWh" else 1)
    lines = [f"timestamp,{unit}"]
    lines += [f"{time},{watts[n // per_hour] / divisor}" for n, time in enumerate(stamps)]
    if european:
        lines = [line.replace(",", ";").replace(".", ",") for line in lines]
    assert folder.total(lines) == pytest.approx([power / 1000 for power in watts], abs=1e-9)


@settings(repeatable, max_examples=150)
@given(
    edits=st.lists(
        st.tuples(
            st.integers(0, 24),
            st.integers(0, 50),
            st.integers(0, 50),
            st.text('0123456789,;.:-/+ "#eTZkW\n²', max_size=6),
        ),
        max_size=4,
    )
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(folder, edits):
    lines = [HEADER, *rows()]
    for line, place, length, text in edits:
        lines[line] = lines[line][:place] + text + lines[line][place + length :]
    with suppress(InputError):
        for load in folder.read_all(lines, gaps="interpolate"):
            assert np.isfinite(load.net_kwh)


@given(
    st.lists(st.datetimes(datetime(1960, 1, 1), datetime(2110, 1, 1)), min_size=1),
    st.sampled_from(["%F %R", "%FT%T"]),
)
def test_the_short_cut_for_iso_stamps_agrees_with_the_general_parser(stamps, form):
    cells = pl.Series([f"{stamp:{form}}" for stamp in stamps])
    quick, general = dates.parse_times(cells), dates._parse_any(cells)
    assert [quick.dates[code] for code in quick.date_codes] == [
        general.dates[code] for code in general.date_codes
    ]
    assert quick.seconds.tolist() == general.seconds.tolist()
