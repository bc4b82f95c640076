from datetime import UTC, timedelta

import pytest

from accord.core.errors import InputError
from accord.energy.loads import select_day
from tests.energy.loads.samples import DAY, TOTALS, loads_at, says, times, totals, zoned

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
        assert says(loads, "the clocks go")


def test_a_missing_or_doubled_hour_on_another_date_is_a_fault(folder):
    stamps = times()
    with pytest.raises(InputError, match="a gap in the interval from 02:00"):
        folder.day(totals(stamps[:2] + stamps[3:]))
    with pytest.raises(InputError, match="duplicate readings for 02:00"):
        folder.day(totals(stamps[:3] + stamps[2:]))


def test_the_timezone_rules_out_other_zones_changes(folder):
    lines = totals(local(zoned("2024-03-31", BERLIN, 23)))
    with pytest.raises(InputError, match="a gap"):
        folder.day(lines, "03-31", timezone="America/Chicago")


def test_a_meter_on_standard_time_is_read_as_written(folder):
    loads = folder.day(totals(times("2024-03-31")), "03-31", timezone=BERLIN)
    assert loads.hours == tuple(range(24))
    assert says(loads, "do not follow the clock change")


def test_a_gap_at_the_change_is_named_by_its_real_hour(folder):
    stamps = zoned("2024-03-31", BERLIN, 23)
    with pytest.raises(InputError, match="a gap in the interval from 03:00"):
        folder.day(totals(stamps[:2] + stamps[3:]), "03-31")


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


def test_hours_that_straddle_the_zones_hours_are_refused(folder):
    with pytest.raises(InputError, match=r"05:30:00 does not fit.*--timezone"):
        folder.read(totals(zoned(DAY, "UTC", 24)), timezone="Asia/Kolkata")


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
    ("day", "count", "lacking", "slot"), [("2024-03-31", 23, 0, 2), ("2024-10-27", 25, 1, 3)]
)
def test_a_change_in_one_file_leaves_a_gap(folder, day, count, lacking, slot):
    def both(gaps):
        changing = folder.read(totals(local(zoned(day, BERLIN, count))), "0.csv", gaps=gaps)
        return select_day([changing, folder.read(totals(times(day)), "1.csv", gaps=gaps)], day)

    with pytest.raises(InputError, match=rf"{lacking}\.csv: a gap.*clock change.*--gaps"):
        both("refuse")
    assert both("zero").kwh[lacking, :, 3].tolist()[slot - 1 : slot + 2] == [
        TOTALS[slot - 1],
        0,
        TOTALS[slot],
    ]
    assert both("interpolate").kwh[lacking, slot, 3] == (TOTALS[slot - 1] + TOTALS[slot]) / 2


@pytest.mark.parametrize(
    ("zone", "day", "count", "fault"),
    [
        ("Pacific/Easter", "2025-09-06", 23, "a gap in the interval from 22:00.*--gaps"),
        ("Asia/Jerusalem", "2025-03-28", 23, "a gap in the interval from 02:00.*--gaps"),
        ("Africa/Cairo", "2025-10-30", 25, "duplicate readings for 23:00"),
    ],
)
def test_a_rare_clock_change_needs_the_timezone(folder, zone, day, count, fault):
    lines = totals(local(zoned(day, zone, count + 24)))
    with pytest.raises(InputError, match=f"{fault}.*--timezone"):
        folder.day(lines, day)
    assert len(folder.day(lines, day, timezone=zone).hours) == count
    if count < 24:
        filled = folder.day(lines, day, gaps="zero")
        assert len(filled.hours) == 24
        assert says(filled, "--timezone")


def test_a_gap_that_no_zone_explains_does_not_suggest_one(folder):
    stamps = times()
    with pytest.raises(InputError, match=r"--gaps zero, or choose another --day\.$"):
        folder.day(totals(stamps[:2] + stamps[3:]))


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
