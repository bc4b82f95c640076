import pytest

from accord.core.errors import InputError
from accord.energy.loads import all_days, select_day
from tests.energy.loads.samples import DAY, EXPECTED, HEADER, TOTALS, rows, says, times, totals


def two_days(cell):
    """Totals for two days, with this cell at 05:00 on the first."""
    lines = totals(times(count=48))
    lines[6] = f"{DAY} 05:00,{cell}"
    return lines


def yearless(first=DAY, count=24):
    return totals(f"{time:%d %b %H:%M}" for time in times(first, count))


def test_a_day_holds_each_building_by_slot_and_use(folder):
    files = [folder.read([HEADER, *rows()], "a.csv"), folder.read(totals(times()), "b.csv")]
    loads = select_day(files, "07-21")
    assert (loads.day, loads.hours, loads.notes) == (DAY, tuple(range(24)), ())
    assert loads.kwh.tolist() == [EXPECTED, [[0, 0, 0, total] for total in TOTALS]]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("", "a gap in the interval from 05:00.*--gaps"),
        ("n/a", "a gap .* has 'n/a'"),
        ("#DIV/0!", "a gap"),
        ("-3", "'-3' in column 'kW' is a negative load"),
    ],
)
def test_a_fault_matters_only_on_its_day(folder, cell, message):
    file = folder.read(two_days(cell))
    with pytest.raises(InputError, match=f"line 7: {message}"):
        select_day([file], DAY)
    usable, left_out = all_days([file])
    assert ([loads.day for loads in usable], list(left_out)) == (["2024-07-22"], [DAY])


def test_gaps_are_filled_on_request(folder):
    assert folder.total(two_days(""), gaps="zero")[4:7] == [TOTALS[4], 0, TOTALS[6]]
    assert folder.total(two_days(""), gaps="interpolate")[5] == (TOTALS[4] + TOTALS[6]) / 2
    assert says(folder.day(two_days(""), gaps="zero"), "filled gaps in 1 interval with zero")


def test_interpolation_reaches_into_the_next_day(folder):
    lines = totals(times(count=48))
    del lines[24]
    following = float(lines[24].split(",")[1])
    assert folder.total(lines, gaps="interpolate")[23] == (TOTALS[22] + following) / 2


def test_an_empty_use_is_never_invented(folder):
    lines = ["timestamp,hvac,lights", *(f"{time},1," for time in times())]
    for gaps in ("refuse", "interpolate"):
        with pytest.raises(InputError, match="--column 'lights=ignore'"):
            folder.day(lines, gaps=gaps)


def test_duplicates_count_once_unless_they_conflict(folder):
    lines = totals(times())
    assert folder.total([*lines, lines[6]]) == TOTALS
    with pytest.raises(InputError, match=r"line 26: duplicate .* '9' here and .* on line 7"):
        folder.day([*lines, f"{DAY} 05:00,9"])


@pytest.mark.parametrize("day", ["07-23", "2023-07-21"])
def test_a_day_outside_the_file_gives_its_range(folder, day):
    with pytest.raises(InputError, match="covers 2024-07-21 to 2024-07-22"):
        folder.day(totals(times(count=48)), day)


@pytest.mark.parametrize("day", ["21-07", "02-30", "2023-02-29", "07/21", ""])
def test_a_malformed_day_is_refused(folder, day):
    with pytest.raises(InputError, match="MM-DD or YYYY-MM-DD"):
        folder.day(totals(times()), day)


def test_a_day_in_several_years_needs_its_year(folder):
    files = [folder.read(totals(times("2023-07-21") + times()), "a.csv"), folder.read(yearless())]
    with pytest.raises(InputError, match=r"ambiguous.*--day 2024-07-21"):
        select_day(files, "07-21")
    assert select_day(files, "2023-07-21").kwh[0, :, 3].tolist() == TOTALS
    assert [loads.day for loads in all_days(files)[0]] == ["2023-07-21", DAY]


@pytest.mark.parametrize("other", [totals(times("2019-07-21")), yearless()])
@pytest.mark.parametrize("day", ["07-21", DAY])
def test_other_years_match_on_month_and_day(folder, other, day):
    files = [folder.read(totals(times()), "a.csv"), folder.read(other, "b.csv")]
    loads = select_day(files, day)
    assert loads.day == "07-21"
    assert says(loads, "Matched on month and day")
    assert [loads.day for loads in all_days(files)[0]] == ["07-21"]


def test_all_days_are_those_in_common(folder):
    first = folder.read(totals(times(count=72)), "a.csv")
    usable, left_out = all_days([first, folder.read(yearless("2024-07-22", 72))])
    assert ([loads.day for loads in usable], left_out) == (["07-22", "07-23"], {})
    with pytest.raises(InputError, match="no day in common"):
        all_days([first, folder.read(yearless("2024-09-01"))])
