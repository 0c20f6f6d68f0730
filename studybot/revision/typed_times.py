"""Reads a date and a length of time as people type them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import Generic, NamedTuple, TypeVar

from studybot.errors import InputError

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_COUNTS = {word: value for value, word in enumerate(_SMALL.split())} | {
    **{"a": 1, "an": 1, "a couple of": 2, "a couple": 2, "a few": 3, "twenty": 20, "twenty five": 25},
    **{"thirty": 30, "forty": 40, "forty five": 45, "fifty": 50, "sixty": 60, "ninety": 90},
}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30}


def _shortened(names: str) -> str:
    return "|".join(name[:length] for name in names.split() for length in range(len(name), 2, -1))


_WORDS = "|".join(sorted(_COUNTS, key=len, reverse=True)).replace(" ", "[ -]")
_COUNT = rf"(?<![\w.,-])(?P<count>\d{{1,6}}(?:[.,]\d{{1,2}})?|(?:{_WORDS})(?= ))"
_MONTH, _WEEKDAY = rf"\b(?P<month>{_shortened(_MONTHS)})\b\.?", rf"\b(?P<weekday>{_shortened(_WEEKDAYS)})\b"
_DAY, _YEAR = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?", r"(?:,? (?P<year>\d{4})\b)?"
_LEAD = rf"(?:\b(?:{_shortened(_WEEKDAYS)}),? )?(?:the )?"
_IN_FIGURES = r"\b(?P<day>\d\d?)(?:/|[.-](?=\d\d?[.-]\d))(?P<month>\d\d?)(?:[/.-](?P<year>\d{4}|\d\d))?\b"
_UNIT = r" ?(?:more )?(?P<unit>day|week|fortnight|month)s?\b(?P<half> and a half)?"
_HOURS, _MINUTES = r"h(?:(?:ou)?rs?)?", r"m(?:in(?:ute)?s?)?"
_RANGE = r"(?: ?(?:-|–|to|or) ?\d+)?"  # of which the lower end is taken
_EACH = r"(?:\s?(?:a|per|each|every|/) ?(?:(?P<week>week)|day|night|evening|morning|afternoon)\b| daily\b)?"

Value = TypeVar("Value")


class Found(NamedTuple, Generic[Value]):
    value: Value
    rest: str  # the text without it


def date_in(text: str, today: date) -> Found[date] | None:
    """One without a year is the next such day. So is 3/4, whether that is in March or in April."""
    forms: dict[str, Callable[[re.Match[str]], date]] = {
        r"\b(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)\b": lambda it: _next(it, today),
        rf"{_LEAD}\b{_DAY}(?: of |[ -])?{_MONTH[2:]}{_YEAR}": lambda it: _next(it, today),
        rf"{_LEAD}{_MONTH} ?(?:the )?{_DAY}\b{_YEAR}": lambda it: _next(it, today),
        _LEAD + _IN_FIGURES: (lambda it: _next(it, today, in_either_order=True)),
        rf"{_LEAD}\b(?P<day>\d\d?)(?:st|nd|rd|th)\b(?=\W*$|\W* (?:and|so|at|what|i|with)\b|[,.;])": (
            lambda it: _next(it, today)
        ),
        rf"{_WEEKDAY} next week|next week,? (?:on )?{_WEEKDAY.replace('weekday', 'its')}": lambda it: (
            today + timedelta(7 - today.weekday() + _number(it["weekday"] or it["its"], _WEEKDAYS) - 1)
        ),
        rf"{_COUNT} weeks? (?:on|from) {_WEEKDAY}": lambda it: (
            _coming(it["weekday"], today) + timedelta(7 * _count(it))
        ),
        rf"(?:\b(?:next|this|coming) )*(?<!the ){_WEEKDAY}": lambda it: _coming(it["weekday"], today),
        _COUNT + _RANGE + _UNIT: lambda it: (
            today + timedelta(int((_count(it) + 0.5 * bool(it["half"])) * _DAYS_IN[it["unit"].lower()]))
        ),
        r"\bnext (?P<unit>week|month)\b": lambda it: today + timedelta(_DAYS_IN[it["unit"].lower()]),
        r"\b(?:the )?day after tomorrow\b": lambda _: today + timedelta(2),
        r"\b(?:tomm?orr?ow|tmrw?)\b": lambda _: today + timedelta(1),
        r"\b(?:today|tonight|this (?:afternoon|evening)|in \w+ hours?)\b": lambda _: today,
    }
    for pattern, read in forms.items():
        if found := re.search(pattern, text, re.IGNORECASE):
            try:
                return Found(read(found), _without(found))
            except (ValueError, OverflowError) as error:
                raise InputError(f"There is no such day as “{found[0]}”.", _DATE_REMEDY) from error
    return None


def minutes_in(text: str) -> Found[int] | None:
    """A day. "In two hours" is a time to come, unless one revises in it."""
    forms: dict[str, Callable[[re.Match[str]], float]] = {
        r"\b(?:a )?half(?: an?|-)? ?hour": lambda _: 30,
        r"\b(?:a )?quarter (?:of an )?hour": lambda _: 15,
        rf"{_COUNT}(?: {_HOURS} and a half| and a half {_HOURS})": lambda it: 60 * _count(it) + 30,
        rf"{_COUNT} ?{_HOURS}(?: and)? ?(?P<more>[0-5]?\d) ?{_MINUTES}": lambda it: (
            60 * _count(it) + int(it["more"])
        ),
        rf"{_COUNT}{_HOURS}(?P<more>[0-5]\d)": lambda it: 60 * _count(it) + int(it["more"]),
        rf"{_COUNT}{_RANGE} ?{_HOURS}": lambda it: 60 * _count(it),
        rf"{_COUNT}{_RANGE} ?{_MINUTES}": _count,
    }
    for pattern, read in forms.items():
        for found in re.finditer(rf"(?:{pattern})\b{_EACH}", text, re.IGNORECASE):
            if not re.search(r"(?<!revise|review| study) in $|^in $", text[: found.start()], re.IGNORECASE):
                return Found(round(read(found) / (7 if found["week"] else 1)), _without(found))
    return None


_DATE_REMEDY = "Write it like “14 June”, “2027-06-14”, “Friday” or “in 3 weeks”."
_AROUND = re.compile(r"(?:\W|\b(?:on|in|from now|time|away|about|around|roughly)\b)*", re.IGNORECASE)


def typed_date(text: str, today: date) -> date:
    """Of a text that is nothing else."""
    found = date_in(text[:200], today)
    if not (found and _AROUND.fullmatch(found.rest)):
        raise InputError(f"Can't read “{text[:60]}” as a date.", _DATE_REMEDY)
    return found.value


def typed_minutes(text: str) -> int:
    found = minutes_in(f"{text.strip()} minutes" if text.strip().isdecimal() else text[:200])
    if not (found and _AROUND.fullmatch(found.rest)) or text.lstrip().startswith("-"):
        raise InputError(f"Can't read “{text[:60]}” as a time.", "Write it like “45”, “1h30” or “2 hours”.")
    return found.value


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} , {found.string[found.end() :]}"


def _count(found: re.Match[str]) -> float:
    typed = found["count"].lower().replace("-", " ")
    return _COUNTS[typed] if typed in _COUNTS else float(typed.replace(",", "."))


def _number(typed: str, names: str) -> int:
    return (
        int(typed) if typed.isdecimal() else [name[:3] for name in names.split()].index(typed[:3].lower()) + 1
    )


def _coming(weekday: str, today: date) -> date:
    return today + timedelta((_number(weekday, _WEEKDAYS) - today.isoweekday() - 1) % 7 + 1)


def _next(found: re.Match[str], today: date, in_either_order: bool = False) -> date:
    parts = found.groupdict()
    months = [_number(parts["month"], _MONTHS)] if parts.get("month") else range(1, 13)
    readings = [(month, int(parts["day"])) for month in months]
    readings += [(day, month) for month, day in readings if in_either_order]
    years = [int(parts["year"])] if parts.get("year") else [today.year, today.year + 1]
    days = []
    for year in years:
        for month, day in readings:
            with suppress(ValueError):
                days.append(date(year + 2000 * (year < 100), month, day))
    return min([day for day in days if day >= today] or days)
