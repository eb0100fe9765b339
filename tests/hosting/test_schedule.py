from datetime import UTC, date, datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

import pytest

from pbem.errors import PbemError
from pbem.schedule import Schedule, parse_date, parse_moment, parse_zone

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)  # a Monday


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/Berlin", "Australia/Sydney", "America/Santiago"])
@pytest.mark.parametrize("at", ["00:00", "00:30", "01:30", "02:30", "23:30"])
def test_a_daily_deadline_comes_once_on_each_day_of_the_year(zone, at):
    zone = ZoneInfo(zone)
    coming = Schedule.parse(f"daily {at}").after(datetime(2026, 12, 31, 23, 59, tzinfo=zone), zone)
    days = [due.astimezone(zone).date() for due in takewhile(lambda due: due.astimezone(zone).year == 2027, coming)]
    assert len(days) == len(set(days)) == 365


@pytest.mark.parametrize(
    ("schedule", "now", "expected"),
    [
        ("daily 21:00", "2027-03-01 08:59", "2027-03-01 21:00"),
        ("daily 9pm", "2027-03-01 09:01", "2027-03-02 21:00"),
        ("Mon, Thu 20:00", "2027-03-01 20:01", "2027-03-04 20:00"),
        ("sat-sun 20:00", "2027-03-06 20:01", "2027-03-07 20:00"),
        ("every 2d", "2027-03-01 08:00", "2027-03-03 08:00"),
    ],
)
def test_the_next_deadline_leaves_half_the_usual_interval(schedule, now, expected):
    def local(text):
        return datetime.fromisoformat(text).replace(tzinfo=BERLIN)

    assert Schedule.parse(schedule).next_deadline(local(now), BERLIN) == local(expected)


def test_an_interval_keeps_its_grid_through_an_outage():
    assert Schedule.parse("every 48h").next_deadline(NOW + timedelta(days=7.5), BERLIN, NOW) == NOW + timedelta(days=10)


@pytest.mark.parametrize(
    ("read", "text", "remedy"),
    [
        (Schedule.parse, "daily 9", "09:00 or 21:00"),
        (Schedule.parse, "every 2", "48h"),
        (Schedule.parse, "every 1mo", "48h"),
        (Schedule.parse, "every 0h", "every 48h"),
        (Schedule.parse, "t 20:00", "mon,thu 20:00"),
        (Schedule.parse, "daily 24:00", "23:59"),
        (parse_zone, "EST", "America/New_York"),
        (parse_zone, "Europe/Berln", "Europe/Berlin"),
        (parse_zone, "../../etc/passwd", "not a time zone"),
        (lambda text: parse_date(text, NOW.date()), "01/02/2027", "either way"),
        (lambda text: parse_date(text, NOW.date()), "30 Feb", "no such day"),
        (lambda text: parse_moment(text, NOW, BERLIN), "2027-03-05", "a day and a time"),
        (lambda text: parse_moment(text, NOW, BERLIN), "2027-10-31 02:30", "2027-10-31T02:30:00+02:00"),
        (lambda text: parse_moment(text, NOW, BERLIN), "2027-03-28 02:30", "clocks change"),
    ],
)
def test_what_reads_two_ways_is_refused_with_an_example(read, text, remedy):
    with pytest.raises(PbemError) as refusal:
        read(text)
    assert remedy in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["2027-03-03T13:00", "2027-03-03T12:00:00Z", "3rd March 1pm", "Mar 3, 2027 13:00", "+2d"]
)
def test_ways_to_write_one_moment(text):
    assert parse_moment(text, NOW, BERLIN) == NOW + timedelta(days=2)


def test_a_date_with_no_year_is_the_next_such_day():
    assert parse_date("5 jan", NOW.date()) == date(2028, 1, 5)
