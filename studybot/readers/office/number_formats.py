"""A stored number as its Excel format shows it: 0.25 may be 25%, $0.25 or six in the morning."""

import datetime
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|General|.'
)
_DIGITS = re.compile(r"(?P<whole>[#?,]*[0,]*?[0#?])(?:\.(?P<decimals>[0#?]*))?|General")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)  # room for any float


class _Section(NamedTuple):
    before: str = ""
    digits: str = ""
    after: str = ""
    is_percent: bool = False

    @property
    def words(self) -> str:
        return re.sub(r"[-−+()\s]", "", self.before + self.after)


def _sections(code: str) -> list[_Section]:
    """For a positive number, a negative one and zero, as far as the code has them."""
    sections = [_Section()]
    for part in _PART.finditer(code):
        before, digits, after, is_percent = sections[-1]
        if part[0] == ";":
            sections.append(_Section())
        elif part[0] == "General" or (part[0] in "0#?,.E+/" and (digits or part[0] != "+")):
            # Digits on both sides of a literal aren't plain.
            sections[-1] = _Section(before, digits + "/" * bool(after) + part[0], after, is_percent)
        else:
            literal = (
                part[part.lastgroup] if part.lastgroup else part[0] * (len(part[0]) == 1 and part[0] != "@")
            )
            before, after = (before, after + literal) if digits else (before + literal, after)
            sections[-1] = _Section(before, digits, after, is_percent or part[0] == "%")
    return sections


def _section_for(value: float, code: str) -> tuple[_Section, str]:
    """With the sign to write. A negative number's brackets or colour become a minus."""
    positive, negative, zero, *_ = *_sections(code), _Section(), _Section()
    if value == 0 and any(map(str.isalpha, zero.words)):
        return zero, ""
    if value < 0 and negative.words not in ("", positive.words):
        return negative, ""
    return positive._replace(before=positive.before.replace("+", "")) if value < 0 else positive, "-" * (
        value < 0
    )


def shown_number(value: float, code: str, is_1904: bool = False) -> str:
    """A format that isn't plain digits with a sign or unit around them gives the number in full."""
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    in_full = f"{value:.15g}"
    if not math.isfinite(value):
        return in_full
    if is_date_format(code) and 0 <= value < 2_900_000:
        return shown_time(from_excel(value, MAC_EPOCH if is_1904 else WINDOWS_EPOCH))
    if re.search(r"\[[<>=]", code):
        return in_full
    (before, digits, after, is_percent), sign = _section_for(value, code)
    if not digits and any(map(str.isalpha, before)):  # words in the number's place, such as "none"
        return before.strip()
    layout = _DIGITS.fullmatch(digits)
    if layout is None:
        return in_full
    number = abs(Decimal(in_full)).scaleb(2 * is_percent)
    written = f"{number:f}"
    if layout["whole"]:
        decimals = layout["decimals"] or ""
        rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-min(len(decimals), 30)))
        whole, _, rest = format(rounded, ",f" if "," in layout["whole"] else "f").partition(".")
        rest = rest.rstrip("0").ljust(decimals.count("0"), "0")
        written = whole.zfill(layout["whole"].count("0")) + f".{rest}" * bool(rest)
    return f"{sign}{before.lstrip()}{written}{after}".strip()


def shown_time(value: datetime.date | datetime.time | datetime.timedelta) -> str:
    """Dates are written year first, which no reader can mistake."""
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime.time):
        return value.isoformat("milliseconds").removesuffix(".000").removesuffix(":00")
    if isinstance(value, datetime.datetime):
        return f"{value.date()} {shown_time(value.time())}".removesuffix(" 00:00")
    return value.isoformat()
