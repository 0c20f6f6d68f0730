"""The parts of formulas that are drawn with a bar: fractions, roots, overlines and braces."""

from collections.abc import Callable
from itertools import groupby, pairwise
from operator import itemgetter

from studybot.readers.pdf.geometry import Box, around
from studybot.readers.pdf.glyphs import AXIS, Glyph, Sheet, combined
from studybot.readers.pdf.graphics import is_level
from studybot.readers.pdf.rows import SMALLER
from studybot.readers.pdf.words import main_glyph, spelled
from studybot.text.notation import accented, fraction, root

_REACH = 40  # points from a bar to the middle of a glyph that belongs to it
_DRAWN_APART = 60  # glyphs: an equation editor draws all the digits of a formula, and then all its letters
_ROOT_DEGREES = {"√": "", "∛": "3", "∜": "4"}

_Found = tuple[list[Glyph], Glyph]  # the members, and what they make


def join_bars(sheet: Sheet, rules: list[Box]) -> list[Box]:
    """Returns the rules that are no part of a formula."""
    uprights = [rule for rule in rules if not is_level(rule)]
    bars = sorted((rule for rule in rules if is_level(rule)), key=lambda rule: rule.width)
    # The narrowest go first, being innermost. One as wide as a bar within it needs the second round.
    waiting = [
        bar for bar in bars if sheet.within(bar.grown(0, _REACH / 2)) and not _is_border(bar, uprights)
    ]
    used = {bar for bar in bars if bar.width < _REACH / 4 and _join_underscore(sheet, bar)}
    underscores = len(used)
    for turn, bar in enumerate(waiting * 2):
        if turn == len(waiting) and len(used) == underscores:
            break
        readers: tuple[Callable[[Sheet, Box], _Found | None], ...] = (_root, _fraction, _overline)
        for read in readers if bar not in used else ():
            found = read(sheet, bar)
            if found and not any(
                other not in used and _is_inside(other, bar, found[1].ink) for other in waiting
            ):
                sheet.replace(*found)
                used.add(bar)
                break
    for bar in waiting:
        if bar not in used:
            _give_up(sheet, bar)
    return [rule for rule in rules if rule not in used]


def join_braces(sheet: Sheet, rules: list[Box]) -> list[Box]:
    """Level braces with their labels, which TeX draws as four tips and two rules. Returns the other rules."""
    for is_brace, found in groupby(sheet.in_order(), key=lambda glyph: glyph.text in ("⏟", "⏞")):
        if not is_brace:
            continue
        tips = list(found)
        ink = around(tip.ink for tip in tips)
        sheet.remove(tips)
        rules = [rule for rule in rules if not ink.holds(rule.x, rule.y)]
        sides = (
            _beside(sheet, ink._replace(bottom=ink.top), 1),
            _beside(sheet, ink._replace(top=ink.bottom), -1),
        )
        if all(sides):
            label, body = sorted(sides, key=lambda side: main_glyph(side).size)
            main, label = main_glyph(body), _whole_row(sheet, label)
            if main_glyph(label).size < SMALLER * main.size:
                whole = combined(
                    f"brace({spelled(body)}, {spelled(label)})", body + label, main.baseline, main.size, ink
                )
                sheet.replace(body + label, whole)
    return rules


def _whole_row(sheet: Sheet, part: list[Glyph]) -> list[Glyph]:
    """A label may be wider than its brace."""
    main, span = main_glyph(part), _span(part)
    runs: list[list[Glyph]] = []
    for glyph in sheet.within(span.grown(20 * main.size, 0)):
        if not runs or glyph.left - runs[-1][-1].right > 0.6 * main.size:
            runs.append([])
        runs[-1].append(glyph)
    return [glyph for run in runs if not set(run).isdisjoint(part) for glyph in run]


def _is_border(bar: Box, uprights: list[Box]) -> bool:
    return any(
        bar.grown(2, 0).holds(rule.x, bar.y) and rule.grown(0, 2).holds(rule.x, bar.y) for rule in uprights
    )


def _is_inside(other: Box, bar: Box, whole: Box) -> bool:
    return other != bar and other.width < bar.width + 1 and whole.grown(0, -0.5).holds(other.x, other.y)


def _root(sheet: Sheet, bar: Box) -> _Found | None:
    before = sheet.within(Box(bar.left - _REACH, bar.y - 2 * _REACH, bar.left, bar.y))
    signs = (glyph for glyph in before if glyph.text in _ROOT_DEGREES)
    sign = next(
        (
            one
            for one in signs
            if max(abs(one.ink.right - bar.left), abs(one.ink.top - bar.y)) < 0.3 * one.size
        ),
        None,
    )
    if sign is None or not (inside := sheet.within(Box(bar.left, sign.ink.bottom, bar.right, bar.y))):
        return None
    crook = Box(
        sign.ink.left - 0.1 * sign.size,
        sign.ink.y - 0.1 * sign.size,
        sign.ink.right,
        sign.ink.top + 0.2 * sign.size,
    )
    index = [glyph for glyph in sheet.within(crook) if glyph.size < 0.8 * sign.size]
    if index:
        index = _run_through(sheet, index)
    text, main = root(spelled(inside), spelled(index) or _ROOT_DEGREES[sign.text]).text, main_glyph(inside)
    members = [sign, *index, *inside]
    return members, combined(text, members, main.baseline, main.size, bar)


def _run_through(sheet: Sheet, found: list[Glyph]) -> list[Glyph]:
    """With the glyphs that lead up to them, as in the index n+1."""
    first = found[0]
    before = sheet.within(
        Box(first.left - 4 * first.size, first.baseline, first.left, first.baseline + first.size)
    )
    for glyph in reversed(before):
        if (
            glyph.size == first.size
            and glyph.baseline == first.baseline
            and found[0].left - glyph.right < 0.2 * first.size
        ):
            found = [glyph, *found]
    return found


def _fraction(sheet: Sheet, bar: Box) -> _Found | None:
    if (
        not (below := _beside(sheet, bar, -1))
        or _has_wide_gap(below)
        or not (above := _beside(sheet, bar, 1))
    ):
        return None
    members, size = above + below, main_glyph(above + below).size
    spare = bar.width - max(_span(above).width, _span(below).width)
    is_centred = all(abs(_span(side).x - bar.x) < 0.3 * size for side in (above, below))
    if not (is_centred and -0.5 * size < spare < 1.2 * size) or _has_wide_gap(above):
        return None
    neighbour = _neighbour_on_axis(sheet, bar, members)
    if neighbour is None:
        # By itself it could be underlined text, or a table's heading over its column.
        is_clear = bar.y < main_glyph(above).baseline - 0.16 * size and spare < 0.5 * size
        is_maths = bar.width < 3 * size or any(glyph.is_maths for glyph in members)
        if not (is_clear and is_maths) or _runs_past(sheet, above) or _runs_past(sheet, below):
            return None
    size = neighbour.size if neighbour else size
    baseline = neighbour.baseline if neighbour else bar.y - AXIS * size
    whole = combined(fraction(spelled(above), spelled(below)).text, members, baseline, size, bar)
    whole.is_fraction = True
    return members, whole


def _overline(sheet: Sheet, bar: Box) -> _Found | None:
    below = _beside(sheet, bar, -1)
    if not below:
        return None
    main, span, above = main_glyph(below), _span(below), _beside(sheet, bar, 1)
    is_underline = bool(above) and main_glyph(above).baseline - bar.y < 0.25 * main.size
    fits = 0 < bar.y - span.top < 0.3 * main.size and abs(bar.width - span.width) < 0.4 * main.size
    is_maths = len(below) <= 6 or any(glyph.is_maths for glyph in below)
    if is_underline or not (fits and is_maths) or _has_wide_gap(below):
        return None
    return below, combined(accented("overline", spelled(below)).text, below, main.baseline, main.size, bar)


def _join_underscore(sheet: Sheet, bar: Box) -> bool:
    """TeX's old fonts have none, so it draws one."""
    near = sheet.within(bar.grown(3 * bar.width, 2 * bar.width))
    level = [
        one for one in near if abs(one.baseline - bar.y) < 0.06 * one.size and bar.width < 0.6 * one.size
    ]
    before = [one for one in level if -0.1 < (bar.left - one.right) / one.size < 0.15]
    after = [one for one in level if -0.1 < (one.left - bar.right) / one.size < 0.15]
    if not (before and after):
        return False
    before[-1].text += "_"
    before[-1].right, after[0].follows_space = bar.right, False
    return True


def _give_up(sheet: Sheet, bar: Box) -> None:
    """A bar amid a formula that fits no pattern: read without it, the formula would be false."""
    above, below = _beside(sheet, bar, 1), _beside(sheet, bar, -1)
    members = above + below
    if above and below and (neighbour := _neighbour_on_axis(sheet, bar, members)):
        is_underline = abs(main_glyph(above).baseline - neighbour.baseline) < 0.2 * neighbour.size
        if not is_underline and any(glyph.is_maths for glyph in (neighbour, *members)):
            whole = combined("?", members, neighbour.baseline, neighbour.size, bar)
            whole.is_lost = True
            sheet.replace(members, whole)


def _beside(sheet: Sheet, bar: Box, direction: int) -> list[Glyph]:
    """The row just above the bar, or with -1 just below it."""
    y, found = bar.y, list[tuple[float, float, Glyph]]()
    for glyph in sheet.within(
        Box(bar.left, y - _REACH * (direction < 0), bar.right, y + _REACH * (direction > 0))
    ):
        # How far from the bar it starts and ends, were it as tall as a capital.
        bottom, top = (
            min(glyph.ink.bottom, glyph.baseline),
            max(glyph.ink.top, glyph.baseline + 0.65 * glyph.size),
        )
        found.append((bottom - y, top - y, glyph) if direction > 0 else (y - top, y - bottom, glyph))
    found.sort(key=itemgetter(0, 1))
    if not found or found[0][0] > 0.75 * max(glyph.size for _, _, glyph in found):
        return []
    _, end, first = found[0]
    row = [first]
    for start, own_end, glyph in found[1:]:
        if start < end - 0.1 * glyph.size and abs(glyph.order - first.order) <= 2 * len(found) + _DRAWN_APART:
            row.append(glyph)
            end = max(end, own_end)
    return sorted(row, key=lambda glyph: (glyph.left, glyph.order))


def _span(glyphs: list[Glyph]) -> Box:
    return around(glyph.ink._replace(left=glyph.left, right=glyph.right) for glyph in glyphs)


def _has_wide_gap(row: list[Glyph]) -> bool:
    return any(after.left - before.right > max(before.size, after.size) for before, after in pairwise(row))


def _neighbour_on_axis(sheet: Sheet, bar: Box, members: list[Glyph]) -> Glyph | None:
    size = main_glyph(members).size
    beside = [
        glyph
        for glyph in sheet.within(bar.grown(4 * size, size))
        if glyph not in members
        and glyph.size > SMALLER * size
        and 0.15 < (bar.y - glyph.baseline) / glyph.size < 0.42
        and -0.2
        < max(bar.left - glyph.right, glyph.left - bar.right) / glyph.size
        < (0.9 if glyph.size * SMALLER < size else 2)
    ]
    return main_glyph(beside) if beside else None


def _runs_past(sheet: Sheet, row: list[Glyph]) -> bool:
    main, span = main_glyph(row), _span(row)
    near = sheet.within(span.grown(0.7 * main.size, 0))
    return any(glyph not in row and abs(glyph.baseline - main.baseline) < 0.1 * main.size for glyph in near)
