"""What the headers and footers of a Word document's pages say, without their page numbers."""

from collections.abc import Iterator
from typing import Any

from studybot.readers.office.archive import attribute, is_on, local_name, setting
from studybot.readers.office.package import Part
from studybot.readers.page_margins import PAGE_NUMBER

_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "SECTION")


def shown_margins(part: Part, body: Any, kind: str) -> Iterator[tuple[Part, Any]]:
    """Each "header" or "footer", with its XML. Word keeps those of a first or even page when they are off."""
    has_even = any(is_on(setting(one, "evenAndOddHeaders")) for one in part.related_xml("settings"))
    keys: dict[str | None, None] = {}
    for section in body.iter("{*}sectPr"):
        shown = {"first": is_on(setting(section, "titlePg")), "even": has_even}
        for reference in section.iterfind(f"{{*}}{kind}Reference"):
            if shown.get(attribute(reference, "type") or "", True):
                keys[attribute(reference, "id")] = None
    for margin in filter(None, map(part.linked, keys)):
        xml = margin.xml()
        _mark_page_numbers(xml)
        yield margin, xml


def _mark_page_numbers(margin: Any) -> None:
    instruction = ""  # of the field that is open
    for element in margin.iter("{*}fldChar", "{*}instrText", "{*}t"):
        name = local_name(element)
        if name == "instrText":
            instruction += element.text or ""
        elif name == "fldChar" and attribute(element, "fldCharType") != "separate":
            instruction = ""
        elif name == "t":
            simple = (attribute(field, "instr") for field in element.iterancestors("{*}fldSimple"))
            if (next(simple, None) or instruction).strip().upper().partition(" ")[0] in _PAGE_FIELDS:
                element.text = PAGE_NUMBER
