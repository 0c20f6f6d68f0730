"""What a Word paragraph takes from elsewhere in its file: its style's formatting, and its list number."""

import re
from collections import defaultdict
from typing import Any

from studybot.readers.list_numbers import numeral, whole_number
from studybot.readers.office.archive import attribute, setting

_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class Styles:
    def __init__(self, definitions: Any) -> None:
        styles = () if definitions is None else definitions.iterfind("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._chains: dict[str | None, list[Any]] = {None: []}

    def name(self, paragraph: Any) -> str:
        """A style's id is in the author's language, but its name is stored in English."""
        return next((setting(style, "name") or "" for style in self.of_paragraph(paragraph)), "").lower()

    def of_paragraph(self, paragraph: Any) -> list[Any]:
        return self._chain(setting(paragraph, "pPr/pStyle"))

    def run_formats(self, run: Any) -> list[Any]:
        paragraph = next(run.iterancestors("{*}p"), None)
        styles = [*self._chain(setting(run, "rPr/rStyle")), *self.of_paragraph(paragraph)]
        return [formats for style in styles for formats in style.iterfind("{*}rPr")]

    def _chain(self, name: str | None) -> list[Any]:
        """A style, and those that it is based on."""
        if name not in self._chains:
            self._chains[name] = []  # ends a circle of styles
            if (style := self._by_id.get(name)) is not None:
                self._chains[name] = [style, *self._chain(setting(style, "basedOn"))]
        return self._chains[name]


class Numbering:
    """Must be shown each paragraph once, in order."""

    def __init__(self, definitions: Any, styles: Styles) -> None:
        lists = [] if definitions is None else list(definitions.iterfind("{*}num"))
        schemes = [] if definitions is None else list(definitions.iterfind("{*}abstractNum"))
        self._lists = {attribute(one, "numId"): one for one in lists}
        self._schemes = {attribute(one, "abstractNumId"): one for one in schemes}
        self._linked = {link: one for one in schemes if (link := setting(one, "styleLink"))}
        self._styles = styles
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)  # lists of one scheme count together
        self._restarted: set[tuple[Any, int]] = set()

    def label(self, paragraph: Any) -> str:
        owners = [paragraph, *self._styles.of_paragraph(paragraph)]
        own_list = self._lists.get(_first(owners, "pPr/numPr/numId") or "")
        scheme = None if own_list is None else self._schemes.get(setting(own_list, "abstractNumId"))
        if own_list is None or scheme is None or setting(paragraph, "pPr/rPr/del") is not None:
            return ""
        scheme = self._linked.get(setting(scheme, "numStyleLink") or "", scheme)
        levels = {_depth(level): level for level in (*scheme.iter("{*}lvl"), *own_list.iter("{*}lvl"))}
        depth = whole_number(_first(owners, "pPr/numPr/ilvl"), 0)
        if depth not in levels:
            return ""
        counts = self._counts[scheme]
        for at in range(min(depth, 9)):
            counts.setdefault(at, _start(levels.get(at)))
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        for override in own_list.iterfind("{*}lvlOverride"):
            if _depth(override) == depth and (own_list, depth) not in self._restarted:
                self._restarted.add((own_list, depth))
                counts[depth] = whole_number(setting(override, "startOverride"), counts[depth])
        for deeper in [at for at in counts if at > depth and setting(levels.get(at), "lvlRestart") != "0"]:
            del counts[deeper]
        return _written(levels, depth, counts)


def _written(levels: dict[int, Any], depth: int, counts: dict[int, int]) -> str:
    def number(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        style = None if setting(levels[depth], "isLgl") is not None else setting(levels.get(at), "numFmt")
        return "" if style == "none" else numeral(counts.get(at, 1), _NUMERALS.get(style or "", "1"))

    if setting(levels[depth], "numFmt") == "bullet":
        return ""
    return re.sub(r"%([1-9])", number, (setting(levels[depth], "lvlText") or "")[:100])


def _first(owners: list[Any], path: str) -> str | None:
    return next(filter(None, (setting(owner, path) for owner in owners)), None)


def _depth(level: Any) -> int:
    return whole_number(attribute(level, "ilvl"), 0)


def _start(level: Any) -> int:
    return whole_number(setting(level, "start"), 1)
