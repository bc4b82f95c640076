from datetime import UTC, datetime, timedelta

import pytest

from accord.core.errors import InputError
from tests.energy.loads.samples import DAY, TOTALS, says, times, totals

ENDS = times(f"{DAY} 01:00")


def written(form, stamps=None):
    return [f"{time:{form}}" for time in stamps or times()]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%dT%H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.000Z",
        "%Y-%m-%d %H:%M+05:30",
        "%Y-%m-%d %H:%M -0500",
        "%Y/%m/%d %H:%M UTC",
        "%d/%m/%Y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%m-%d-%Y %I%p",
        "%d.%m.%Y %H:%M",
        "%d.%m. %H:%M",
        "%d-%b-%y %H:%M",
        "%a %d %b %Y %H:%M",
        '"%B %d, %Y, %I:%M:%S %p"',
        "%Y%m%d%H%M",
        "%Y%m%dT%H%M%SZ",
    ],
)
def test_ways_to_write_a_stamp(folder, form):
    assert folder.total(totals(written(form))) == TOTALS


def test_stamps_as_numbers(folder):
    serial = [round((time - datetime(1899, 12, 30)) / timedelta(1), 5) for time in times()]
    unix = [int(time.replace(tzinfo=UTC).timestamp()) for time in times()]
    assert folder.total(totals(serial)) == folder.total(totals(unix)) == TOTALS


@pytest.mark.parametrize(
    ("header", "stamps"),
    [
        ("date,time", written("%Y-%m-%d,%H:%M")),
        ("time,date", written("%I:%M %p,%d %b %Y")),
        ("date,hour", [f"{DAY},{hour}" for hour in range(24)]),
        ("date,hour", [f"{DAY},{hour + 1}" for hour in range(24)]),
        ("date,time", [f"{DAY},{hour:02}:00-{hour + 1:02}:00" for hour in range(24)]),
        ("date,end time,start time", written("%Y-%m-%d,%H:59,%H:00")),
        ("end,start", [f"{end},{start}" for start, end in zip(times(), ENDS, strict=True)]),
        ("exported,timestamp", [f"2024-08-01,{time}" for time in times()]),
        ("timestamp", [DAY, *times()[1:]]),
        ("timestamp", ENDS),
        ("timestamp", [f"{DAY} {hour + 1:02}:00" for hour in range(24)]),
        ("timestamp", [f"{DAY} {(hour + 1) % 24:02}:00" for hour in range(24)]),
        ("timestamp", written("%Y-%m-%d %H:59")),
        ("timestamp", [time + timedelta(seconds=time.hour % 3) for time in times()]),
    ],
)
def test_ways_to_lay_out_stamps(folder, header, stamps):
    assert folder.total(totals(stamps, f"{header},kW")) == TOTALS


def test_stamps_that_show_no_convention_need_the_option(folder):
    lines = totals(times("2024-07-20 22:00", 30))
    with pytest.raises(InputError, match="--stamps start or --stamps end"):
        folder.read(lines)
    assert folder.total(lines, stamps="start")[0] == TOTALS[2]
    assert folder.total(lines, stamps="end")[0] == TOTALS[3]
    assert folder.total(["hour_ending,kW", *lines[1:]])[0] == TOTALS[3]
    assert folder.total(["Times are hour-ending", *lines])[0] == TOTALS[3]
    assert folder.total(["IntervalStart,kW", *lines[1:]])[0] == TOTALS[2]


def test_the_stamps_option_beats_the_span_but_not_the_header(folder):
    assert folder.total(totals(times(count=25)), stamps="end")[0] == TOTALS[1]
    file = folder.read(totals(times(), "start,kW"), stamps="end")
    assert says(file, "--stamps end is not applied")


def test_energyplus_stamps_are_month_first_and_hour_ending(folder):
    header = "Date/Time,Electricity:Facility [kW](Hourly)"
    lines = totals([f" 01/02  {hour + 1:02}:00:00" for hour in range(24)], header)
    assert folder.total(lines, "01-02", date_order="dmy") == TOTALS
    assert folder.total(totals(times(), header)) == TOTALS


def test_dates_that_read_both_ways_need_the_option(folder):
    lines = totals(written("03/04/2024 %H:%M"))
    with pytest.raises(InputError, match=r"line 2: the date '03/04/2024'.*--date-order"):
        folder.read(lines)
    assert folder.total(lines, "04-03", date_order="dmy") == TOTALS
    assert folder.total(lines, "03-04", date_order="mdy") == TOTALS
    assert folder.total(totals(written("03.04.2024 %H:%M")), "04-03") == TOTALS
    assert folder.total(totals(written("03/03/2024 %H:%M")), "03-03") == TOTALS


@pytest.mark.parametrize("first", ["2023-12-31", "2024-02-28", "2023-02-28"])
def test_days_without_a_year_run_on_over_new_year_and_february(folder, first):
    lines = totals(written("%d %b %H:%M", times(f"{first} 01:00", 48)))
    assert folder.total(lines, first[5:]) == TOTALS


@pytest.mark.parametrize(
    ("stamps", "message"),
    [
        (times(minutes=120), "every 2 hours, which is coarser than hourly"),
        (times(minutes=25), "does not divide an hour"),
        (written("%Y-%m-%d", times(minutes=1440)), "no time of day"),
        (times(count=1), "only one timestamp"),
        ([*times(), f"{DAY} 05:20"], "line 26: this stamp breaks the rhythm"),
        ([*times(), f"{DAY} 25:00"], "line 26: .*25:00' is not a timestamp"),
        ([*times(), "2024-02-30 01:00"], "line 26: '2024-02-30' is not a real date"),
        ([*times(), "22 Jul 00:00"], "line 26: some dates have a year"),
        ([*times(), "2024-07-22 00:00Z"], "line 2: this stamp has no UTC offset"),
        (["21/07/2024 00:00", "07/21/2024 01:00"], "line 3: .* not a real date"),
        (written("%y-%m-%d %H:%M", times(count=48)), "may begin with its year"),
    ],
)
def test_unusable_stamps_are_refused(folder, stamps, message):
    with pytest.raises(InputError, match=message):
        folder.read(totals(stamps, "timestamp,kWh"))


def test_power_at_odd_times_is_shared_among_regular_intervals(folder):
    lines = [
        "time,kW",
        *(f"{time},{10 + 10 * (n == 1)}" for n, time in enumerate(times(count=58, minutes=25))),
    ]
    assert folder.total(lines)[:2] == [pytest.approx(10 + 10 * 25 / 60), 10]


def test_an_empty_row_at_an_odd_time_is_passed_over(folder):
    assert folder.total([*totals(times(), "time,kWh"), f"{DAY} 05:24:01,Null"]) == TOTALS
