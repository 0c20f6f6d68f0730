"""An OpenDocument file's styles, which say what is raised, struck out, hidden or numbered."""

from typing import Any

from studybot.readers.list_numbers import numeral, whole_number
from studybot.readers.office.archive import attribute, local_name


class Styles:
    def __init__(self, roots: list[Any]) -> None:
        """Of two styles with one name, that of the later root holds."""
        self._styles = {attribute(one, "name"): one for root in roots for one in root.iter("{*}style")}
        self._lists = {attribute(one, "name"): one for root in roots for one in root.iter("{*}list-style")}
        self._properties: dict[str | None, dict[str, str]] = {None: {}}

    def of(self, element: Any) -> dict[str, str]:
        return self._inherited(attribute(element, "style-name"))

    def _inherited(self, name: str | None) -> dict[str, str]:
        if name not in self._properties:
            self._properties[name] = {}  # ends a circle of styles
            if (style := self._styles.get(name)) is not None:
                own = {
                    f"{local_name(group).removesuffix('-properties')}:{key.rpartition('}')[2]}": value
                    for group in style
                    for key, value in group.items()
                }
                self._properties[name] = self._inherited(attribute(style, "parent-style-name")) | own
        return self._properties[name]

    def first_number(self, list_style: str, depth: int) -> int:
        level = self._level(list_style, depth)
        return 1 if level is None else whole_number(attribute(level, "start-value"), 1)

    def label(self, list_style: str, numbers: list[int]) -> str:
        """`numbers` are those of an item and of the items that it is under, the outermost first."""
        level = self._level(list_style, len(numbers))
        if level is None or not attribute(level, "num-format"):
            return ""
        shown = []
        for depth, number in enumerate(numbers, 1):
            above = self._level(list_style, depth)
            if above is not None and depth > len(numbers) - whole_number(
                attribute(level, "display-levels"), 1
            ):
                shown.append(numeral(number, attribute(above, "num-format") or "1"))
        return (
            f"{attribute(level, 'num-prefix') or ''}{'.'.join(shown)}{attribute(level, 'num-suffix') or ''}"
        )

    def _level(self, list_style: str, depth: int) -> Any:
        levels = self._lists.get(list_style, ())
        numbered = (level for level in levels if local_name(level) == "list-level-style-number")
        return next((level for level in numbered if attribute(level, "level") == str(depth)), None)
