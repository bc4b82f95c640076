from datetime import UTC, timedelta

import numpy as np
import pytest

from accord.core.errors import InputError
from tests.energy.loads.samples import DAY, TOTALS, loads_at, says, select_day, times, totals, zoned

BERLIN = "Europe/Berlin"
CHANGES = [
    (BERLIN, "2024-03-31", (0, 1, *range(3, 24))),
    (BERLIN, "2024-10-27", (0, 1, 2, *range(2, 24))),
    ("America/Chicago", "2024-03-10", (0, 1, *range(3, 24))),
    ("America/Chicago", "2024-11-03", (0, 1, *range(1, 24))),
    ("Pacific/Auckland", "2024-09-29", (0, 1, *range(3, 24))),
    ("Australia/Adelaide", "2024-04-07", (0, 1, 2, *range(2, 24))),
]


def local(stamps):
    return [stamp.replace(tzinfo=None) for stamp in stamps]


@pytest.mark.parametrize(("zone", "day", "hours"), CHANGES)
@pytest.mark.parametrize("minutes", [60, 15])
@pytest.mark.parametrize("marks", ["start", "end", "end on the old clock"])
@pytest.mark.parametrize("offsets", [True, False])
def test_a_clock_change_keeps_every_reading(folder, zone, day, hours, minutes, marks, offsets):
    per_hour = 60 // minutes
    count = len(hours) * per_hour
    bounds = zoned(day, zone, count + 1, minutes)
    stamps = bounds[1:] if marks == "end" else bounds[:-1]
    if marks == "end on the old clock":
        stamps = [type(t).fromisoformat(str(t)) + timedelta(minutes=minutes) for t in stamps]
    header, *body = totals(stamps if offsets else local(stamps), "timestamp,kWh")
    readings = [loads_at(index)[3] for index in range(count)]
    expected = [sum(readings[first : first + per_hour]) for first in range(0, count, per_hour)]
    for lines, timezone in ((body, None), (body[::-1], None), (body, zone)):
        loads = folder.day([header, *lines], day, timezone=timezone)
        assert loads.hours == hours
        assert loads.kwh[0, :, 3].tolist() == expected
        assert says(loads, "The clocks change" if not offsets else "Stamps are")


def without(*hours):
    return tuple(hour for hour in range(24) if hour not in hours)


def test_a_missing_or_doubled_hour_on_another_date_is_a_gap(folder):
    stamps = times()
    assert folder.day(totals(stamps[:2] + stamps[3:])).hours == without(2)
    doubled = folder.day(totals(stamps[:3] + stamps[2:]))
    assert doubled.hours == without(2)
    assert says(doubled, "rows that disagree, from 2024-07-21 02:00")


def test_the_timezone_rules_out_other_zones_changes(folder):
    lines = totals(local(zoned("2024-03-31", BERLIN, 23)))
    assert len(folder.read(lines).hours) == 23
    assert len(folder.read(lines, timezone="America/Chicago").hours) == 24


def test_a_meter_on_standard_time_is_read_as_written(folder):
    assert folder.day(totals(times("2024-03-31")), "03-31", timezone=BERLIN).hours == without()


def test_a_gap_at_the_change_is_at_its_real_hour(folder):
    stamps = zoned("2024-03-31", BERLIN, 23)
    assert folder.day(totals(stamps[:2] + stamps[3:]), "03-31").hours == without(2, 3)


def test_files_on_different_offsets_need_the_timezone(folder):
    stamps = zoned(DAY, BERLIN, 24)
    utc = [stamp.astimezone(UTC) for stamp in stamps]

    def both(**options):
        pair = {"a.csv": totals(stamps), "b.csv": totals(utc, "start,kW")}
        return select_day([folder.read(v, name, **options) for name, v in pair.items()], DAY)

    with pytest.raises(InputError, match=r"UTC\+02:00.*UTC\+00:00.*--timezone"):
        both()
    assert both(timezone=BERLIN).kwh[:, :, 3].tolist() == [TOTALS, TOTALS]
    assert folder.total(totals(local(utc), "time_utc,kW"), timezone=BERLIN) == TOTALS


def test_hours_that_straddle_the_zones_hours_are_shared_out(folder):
    loads = folder.day(totals(zoned(DAY, "UTC", 24)), timezone="Asia/Kolkata")
    assert (loads.hours[0], loads.kwh[0, 0].sum()) == (6, (TOTALS[0] + TOTALS[1]) / 2)


def test_stamps_on_the_half_hour_fit_the_sites_zone(folder):
    stamps = [stamp.astimezone(UTC) for stamp in zoned(DAY, "Asia/Kolkata", 24)]
    assert folder.total(totals(stamps), timezone="Asia/Kolkata") == TOTALS


def test_mixed_offsets_need_the_timezone(folder):
    stamps = zoned(DAY, BERLIN, 24)
    lines = totals([*stamps[:9], stamps[9].astimezone(UTC), *stamps[10:]])
    with pytest.raises(InputError, match=r"line 11: the offset moves.*--timezone"):
        folder.read(lines)
    assert folder.total(lines, timezone=BERLIN) == TOTALS


@pytest.mark.parametrize(
    ("day", "count", "hours"), [("2024-03-31", 23, without(2)), ("2024-10-27", 25, without())]
)
def test_a_change_in_one_file_leaves_the_odd_hour_out(folder, day, count, hours):
    changing = folder.read(totals(local(zoned(day, BERLIN, count))), "0.csv")
    assert select_day([changing, folder.read(totals(times(day)), "1.csv")], day).hours == hours


@pytest.mark.parametrize(
    ("zone", "day", "count"),
    [
        ("Pacific/Easter", "2025-09-06", 23),
        ("Asia/Jerusalem", "2025-03-28", 23),
        ("Africa/Cairo", "2025-10-30", 25),
    ],
)
def test_a_rare_clock_change_needs_the_timezone(folder, zone, day, count):
    lines = totals(local(zoned(day, zone, count + 24)))
    assert np.isnan(folder.read(lines).net_kw).sum() == 1
    assert not np.isnan(folder.read(lines, timezone=zone).net_kw).any()
    assert len(folder.day(lines, day, timezone=zone).hours) == count


def test_utc_beside_stamps_without_offsets_needs_the_timezone(folder):
    def both(stamps, **options):
        pair = {"a.csv": totals(stamps, "start,kW"), "b.csv": totals(times())}
        return select_day([folder.read(v, name, **options) for name, v in pair.items()], DAY)

    berlin = zoned(DAY, BERLIN, 24)
    utc = [stamp.astimezone(UTC) for stamp in berlin]
    with pytest.raises(InputError, match=r"a\.csv is stamped in UTC.*b\.csv.*--timezone UTC"):
        both(utc)
    for loads in (
        both(utc, timezone=BERLIN),
        both(zoned(DAY, "UTC", 24), timezone="UTC"),
        both(berlin),
    ):
        assert loads.kwh[:, :, 3].tolist() == [TOTALS, TOTALS]
        assert says(loads, "on the same clock")
