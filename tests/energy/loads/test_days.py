import pytest

from accord.core.errors import InputError
from accord.energy import share
from tests.energy.loads.samples import (
    DAY,
    EXPECTED,
    HEADER,
    TOTALS,
    rows,
    says,
    select_day,
    times,
    totals,
)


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
    assert (loads.day, loads.hours) == (DAY, tuple(range(24)))
    assert loads.kwh.tolist() == [EXPECTED, [[0, 0, 0, total] for total in TOTALS]]


def checked(folder, *tables, **options):
    files = [folder.write(lines, f"{number}.csv") for number, lines in enumerate(tables)]
    return share(files, 9000, **options).to_dict()


def days_of(result):
    return [each["day"] for each in result["all_days"]["by_day"]]


@pytest.mark.parametrize("cell", ["", "n/a", "#DIV/0!"])
def test_a_missing_reading_leaves_out_its_interval_and_not_its_day(folder, cell):
    result = checked(folder, two_days(cell), totals(times(count=48)))
    assert (result["verdict"]["intervals_checked"], result["verdict"]["intervals_unchecked"]) == (
        47,
        1,
    )
    assert "Not checked: 1 hour (2.1%), for lack of readings from 0." in result["findings"]
    assert result["findings"][0].endswith(", where there are readings.")


def test_refusing_gaps_leaves_out_the_day(folder):
    tables, reading = (two_days(""), totals(times(count=48))), {"gaps": "refuse"}
    result = checked(folder, *tables, reading=reading)
    assert (days_of(result), list(result["all_days"]["days_left_out"])) == (["2024-07-22"], [DAY])
    with pytest.raises(InputError, match=r"lacks 1 of its readings .* from 05:00.*--gaps"):
        checked(folder, *tables, reading=reading, day=DAY)


def test_gaps_are_filled_on_request(folder):
    assert folder.total(two_days(""), gaps="zero")[4:7] == [TOTALS[4], 0, TOTALS[6]]
    assert folder.total(two_days(""), gaps="interpolate")[5] == (TOTALS[4] + TOTALS[6]) / 2
    assert says(folder.day(two_days(""), gaps="zero"), "filled (zero)")


def test_interpolation_reaches_into_the_next_day(folder):
    lines = totals(times(count=48))
    del lines[24]
    following = float(lines[24].split(",")[1])
    assert folder.total(lines, gaps="interpolate")[23] == (TOTALS[22] + following) / 2


def test_an_empty_column_is_ignored_with_a_note(folder):
    lines = ["timestamp,hvac,lights", *(f"{time},1," for time in times())]
    assert says(folder.read(lines), "Ignored 'lights': empty")


def test_duplicates_count_once_unless_they_conflict(folder):
    lines = totals(times())
    assert folder.total([*lines, lines[6]]) == TOTALS
    assert 5 not in folder.day([*lines, f"{DAY} 05:00,9"]).hours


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
    both = checked(folder, totals(times("2023-07-21") + times()), yearless())
    assert days_of(both) == ["2023-07-21", DAY]


@pytest.mark.parametrize("other", [totals(times("2019-07-21")), yearless()])
@pytest.mark.parametrize("day", ["07-21", DAY])
def test_other_years_match_on_month_and_day(folder, other, day):
    files = [folder.read(totals(times()), "a.csv"), folder.read(other, "b.csv")]
    loads = select_day(files, day)
    assert loads.day == "07-21"
    assert says(loads, "matched on month and day")


def test_days_that_a_file_lacks_are_left_out(folder):
    result = checked(folder, totals(times(count=72)), yearless("2024-07-22", 72))
    assert days_of(result) == ["07-22", "07-23"]
    assert result["all_days"]["days_left_out"] == {
        "07-21": f"{folder.path}/1.csv has no readings on 07-21."
    }
    with pytest.raises(
        InputError, match=r"No interval has a reading of every building.*jan.csv\+feb"
    ):
        checked(folder, totals(times(count=72)), yearless("2024-09-01"))
