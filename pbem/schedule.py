"""Schedules, durations, dates and time zones as people type them. Anything that reads two ways is refused."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo, available_timezones

from engine.names import Names, either
from pbem.errors import PbemError

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_SPAN = r"(\d{1,6}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?"
_CLOCK = r"(?:at )?(\d{1,2})(?::(\d\d)(?::(\d\d))?)? ?(am|pm)?"
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = tuple(
    "january february march april may june july august september october november december".split()  # noqa: SIM905
)
_EXAMPLES = '"daily 21:00", "mon,thu 20:00", "sun 18:00, wed 20:00", "every 3d 20:00", "every 48h" or "manual"'
_LAST = datetime(9999, 1, 1, tzinfo=UTC)
_LONGEST = timedelta(days=3660)


@cache
def _zones() -> dict[str, str]:
    # Bare abbreviations are left out: EST means a fixed offset to the database, and New York to most people.
    return {name.lower(): name for name in available_timezones() if "/" in name or name in ("UTC", "GMT")}


def zone_names() -> list[str]:
    return sorted(_zones().values())


def parse_zone(text: str) -> str:
    if text.upper() == "UTC":
        return "UTC"
    zones, key = _zones(), text.strip().lower().replace(" ", "_")
    cities = sorted(name for small, name in zones.items() if small.endswith(f"/{key}"))
    if key in zones or len(cities) == 1:
        return zones.get(key) or cities[0]
    near = cities or (Names(sorted(zones.values())).suggest(text) if len(key) > 4 else [])
    remedy = f"did you mean {either(near)}?" if near else "name a city, such as Europe/Berlin or America/New_York."
    raise PbemError(f'"{text}" is not a time zone; {remedy}')


def parse_duration(text: str) -> timedelta:
    small = text.strip().lower()
    if not re.fullmatch(f"(?:{_SPAN})+", small):
        raise PbemError(f'"{text}" is not a length of time; give a unit, as in 30m, 48h or 2d.')
    seconds = sum(int(number) * _UNITS[unit[0]] for number, unit in re.findall(_SPAN, small))
    if seconds > _LONGEST.total_seconds():
        raise PbemError(f'"{text}" is more than ten years; give a shorter time, as in 2d.')
    return timedelta(seconds=seconds)


def spell_duration(seconds: int) -> str:
    units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
    name, length = next(unit for unit in units if seconds % unit[1] == 0 and (seconds or unit[1] == 1))
    return f"{seconds // length} {name}{'' if seconds == length else 's'}"


def spell_roughly(span: timedelta) -> str:
    """In its two largest units, rounded down."""
    hours, minutes = divmod(max(0, int(span.total_seconds())) // 60, 60)
    parts = [(hours // 24, "d"), (hours % 24, "h")] if hours >= 24 else [(hours, "h"), (minutes, "min")]
    return " ".join(f"{number} {unit}" for number, unit in parts if number) or "under a minute"


def _clock(hour: str, minute: str | None, second: str | None, half: str | None) -> time:
    if not (minute or half):
        raise PbemError(f'"{hour}" could be morning or evening; write the time like 09:00 or 21:00.')
    if int(hour) > (12 if half else 23) or int(minute or 0) > 59 or int(second or 0) > 59:
        raise PbemError("That is not a time of day; write it like 21:00, from 00:00 to 23:59.")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return time(hours, int(minute or 0), int(second or 0))


def _index(word: str, names: tuple[str, ...]) -> int | None:
    return next((n for n, name in enumerate(names) if len(word) >= 3 and (name + "s").startswith(word)), None)


@dataclass(frozen=True)
class Schedule:
    """A fixed interval; a local time on some weekdays, or every few days; or none of these (manual)."""

    every: timedelta | None = None
    weekdays: frozenset[int] = frozenset()
    at: time = time()
    other_times: tuple[tuple[int, time], ...] = ()  # for the weekdays whose time is not `at`
    every_days: int = 0

    @classmethod
    def parse(cls, text: str) -> "Schedule":
        small = " ".join(text.lower().split())
        if small == "manual":
            return cls()
        if (found := re.fullmatch(rf"every ([1-9]\d{{0,2}}) ?(d|days?|w|weeks?),? {_CLOCK}", small)) and found[3]:
            return cls(at=_clock(*found.groups()[2:]), every_days=int(found[1]) * (7 if found[2][0] == "w" else 1))
        if re.match(r"every \d", small):
            every = parse_duration(small.removeprefix("every "))
            if every:
                return cls(every=every)
        times: dict[int, time] = {}
        for part in re.split(r"(?:(?<=\d)|(?<=[ap]m))(?: ?[,;] ?| and )", small):
            found = re.fullmatch(rf"(?:every )?([a-z][a-z, -]*?) {_CLOCK}", part)
            weekdays = _weekdays(found[1]) if found else frozenset()
            if not (found and weekdays):
                raise PbemError(f'"{text}" is not a schedule; write it like {_EXAMPLES}.')
            if weekdays & times.keys():
                raise PbemError(f'"{text}" names a day twice; give each day one time.')
            times |= dict.fromkeys(sorted(weekdays), _clock(*found.groups()[1:]))
        at = next(iter(times.values()))
        return cls(weekdays=frozenset(times), at=at, other_times=tuple(item for item in times.items() if item[1] != at))

    def _local(self, zone: ZoneInfo, start: date, first: date) -> Iterator[datetime]:
        """From `start` on. Every few days counts from `first`."""
        # An hour that is skipped in spring runs an hour later; one that repeats in autumn runs the first time.
        for day in (start + timedelta(days=n) for n in count()):
            if day.weekday() in self.weekdays or (self.every_days and (day - first).days % self.every_days == 0):
                yield datetime.combine(day, dict(self.other_times).get(day.weekday(), self.at), zone).astimezone(UTC)

    def after(self, moment: datetime, zone: ZoneInfo, anchor: datetime | None = None) -> Iterator[datetime]:
        """Every deadline later than `moment`. An interval counts from `anchor`, or else from `moment`."""
        if self.every:
            every, anchor = self.every, (anchor or moment).astimezone(UTC)
            return (anchor + every * n for n in range((moment - anchor) // every + 1, (_LAST - anchor) // every))
        if not (self.weekdays or self.every_days):
            return iter(())
        today, first = (instant.astimezone(zone).date() for instant in (moment, anchor or moment))
        return (due for due in self._local(zone, today - timedelta(days=1), first) if due > moment)

    def interval_before(self, deadline: datetime, zone: ZoneInfo) -> timedelta:
        """The usual time to play a turn that ends then."""
        weekday = deadline.astimezone(zone).weekday()
        days = min(((weekday - day - 1) % 7 + 1 for day in self.weekdays), default=self.every_days)
        return self.every or timedelta(days=days)

    def next_deadline(self, now: datetime, zone: ZoneInfo, anchor: datetime | None = None) -> datetime | None:
        """The first that leaves players at least half the usual interval."""
        if anchor is None and self.every:
            anchor = now.replace(microsecond=0) + timedelta(seconds=bool(now.microsecond))
            anchor += timedelta(seconds=-anchor.second % 60 if self.every >= timedelta(hours=1) else 0)
            return anchor + self.every
        return next((d for d in self.after(now, zone, anchor) if d - now >= self.interval_before(d, zone) / 2), None)


def _weekdays(text: str) -> frozenset[int]:
    if text in ("daily", "day"):
        return frozenset(range(7))
    days: set[int] = set()
    for part in re.split(r"(?:[, ]|\band\b)+", text.replace("weekdays", "mon-fri")):
        start, _, end = part.partition("-")
        first, last = _index(start, _DAYS), _index(end or start, _DAYS)
        if first is None or last is None:
            return frozenset()
        days |= {(first + n) % 7 for n in range((last - first) % 7 + 1)}
    return frozenset(days)


def parse_date(text: str, today: date) -> date:
    """2027-01-05, or with the month in words. With no year, the next such day, unless it has only just passed."""
    small = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|,|\.(?= |$)", "", text.strip().lower())
    year: int | None
    if iso := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", small):
        year, month, day = map(int, iso.groups())
    else:
        named = re.fullmatch(r"(\d\d?) ([a-z]+)(?: (\d{4}))?", re.sub(r"^([a-z]+) (\d\d?)\b", r"\2 \1", small))
        index = _index(named[2], _MONTHS) if named else None
        if named is None or index is None:
            cause = (
                "is not clear, as day and month may stand either way"
                if re.match(r"\d+[/.-]\d", small)
                else "is no date"
            )
            raise PbemError(f'"{text}" {cause}; write it like {today.isoformat()} or "5 Jan".')
        month, day, recent = index + 1, int(named[1]), today - timedelta(days=31)
        year = int(named[3]) if named[3] else recent.year + ((month, day) < (recent.month, recent.day))
    if not (1970 <= year <= 2999 and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]):
        raise PbemError(f'There is no such day as "{text}"; write it like {today.isoformat()}.')
    return date(year, month, day)


def parse_moment(text: str, now: datetime, zone: ZoneInfo) -> datetime:
    """An ISO time, a local date and time, or +2d from now."""
    text = text.strip()
    if text.startswith("+"):
        return (now + parse_duration(text[1:])).replace(microsecond=0)
    if re.fullmatch(r"2\d{3}-\d\d-\d\d[T ]\d\d:\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)", text, re.IGNORECASE):
        try:
            return datetime.fromisoformat(text.upper()).astimezone(UTC)
        except ValueError:
            pass
    today = now.astimezone(zone).date()
    found = re.fullmatch(rf"(.+?)(?: |(?<=\d)t){_CLOCK}", text.lower())
    if found is None or not (found[3] or found[5]):
        raise PbemError(f'"{text}" does not give both a day and a time; write it like "{today} 21:00" or +2d.')
    local = datetime.combine(parse_date(found[1], today), _clock(*found.groups()[1:]), zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise PbemError(f'The clocks change in {zone.key} at "{text}"; add the offset, as in {local.isoformat()}.')
    return local.astimezone(UTC)


def parse_day_or_moment(text: str, now: datetime, zone: ZoneInfo) -> datetime:
    """The same, or the start of a day."""
    if re.search(r"^\+|:|[ap]m$", text.strip().lower()):
        return parse_moment(text, now, zone)
    return datetime.combine(parse_date(text, now.astimezone(zone).date()), time(), zone).astimezone(UTC)


def spell_moment(moment: datetime, zone: str) -> str:
    local = moment.astimezone(ZoneInfo(zone))
    day = f"{_DAYS[local.weekday()][:3].title()} {local.day} {_MONTHS[local.month - 1][:3].title()} {local.year}"
    clock = local.strftime("%H:%M:%S" if local.second else "%H:%M")
    return f"{day}, {clock} {local.tzname()}" + ("" if zone == "UTC" else f" ({zone})")
