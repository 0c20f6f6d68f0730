"""Parses HTML into a tree that holds only what a reader sees, with its formulas and list numbers as text."""

import re
from typing import Any

from studybot.readers.left_out import EMBEDDED, PICTURE, STRUCK_OUT, LeftOut
from studybot.readers.list_numbers import numeral, whole_number
from studybot.readers.markup.mathml import mathml_formula, mathml_name
from studybot.readers.symbol_fonts import as_drawn
from studybot.text.spans import inline_code

FORMULA_TAG = "studybot-formula"
_UNSEEN = """//title | //script | //style | //template | //noscript | //nav | //footer | //button | //select
    | //*[@hidden] | //*[@aria-hidden='true'] | //*[@role='navigation'] | //*[@role='doc-pagebreak']
    | //*[contains(translate(@style, ' ', ''), 'display:none')] | //rt | //rp"""
_UNREAD = {
    **dict.fromkeys(("img", "svg", "canvas"), PICTURE),
    **dict.fromkeys(("iframe", "object", "video", "audio"), EMBEDDED),
    **dict.fromkeys(("s", "del", "strike"), STRUCK_OUT),
}
# Old pages leave these open by the thousand, and the parser nests each in the one before.
_DECORATION = re.compile(r"</?(?:[biu]|em|strong|small|big)>|</?font\b[^<>]{0,500}>", re.IGNORECASE)
_LOOSE_TYPEWRITER = re.compile(r"(<tt>[^<]*+</tt>)|</?tt>", re.IGNORECASE)
_MEANINGFUL_FONT = re.compile(
    r"""<font(\s[^<>]{0,400}?(?:face=["']?(?:symbol|wingdings)|style=)[^<>]{0,400}>[^<]*+)</font>""",
    re.IGNORECASE,
)
_INLINE = ("span", "font", "a", "b", "i", "u", "em", "strong")
_CLASS_RULE = re.compile(r"(?:^|(?<=\}))\s*+(?:span)?\.([\w-]++)\s*+\{([^{}]*+)")
_STYLED_AS = {
    "del": re.compile(r"text-decoration[\w-]*:[^;]*line-through"),
    "sup": re.compile(r"vertical-align:\s*super"),
    "sub": re.compile(r"vertical-align:\s*sub"),
}
_FONT_FAMILY = re.compile(r"""font-family:\s*["']?([\w ]+)""")
_INLINE_CODE = """//*[self::code or self::kbd or self::samp or self::tt][string-length() < 500][not(
    ancestor::pre | ancestor::h1 | ancestor::h2 | ancestor::h3 | ancestor::h4 | ancestor::h5 | ancestor::h6
    | .//*[not(self::span or self::a or self::var or self::kbd or self::code)])]"""
_FORMULA_CLASS = re.compile(r"\b(?:latex|tex|math|equation_image)\b")


def parse_page(text: str) -> Any:
    from lxml import html

    text = _DECORATION.sub("", _MEANINGFUL_FONT.sub(r"<span\1</span>", text))
    text = _LOOSE_TYPEWRITER.sub(r"\1", text)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = html.document_fromstring(text.encode() + b"<p>", parser)  # the parser refuses an empty page
    if any("depth" in error.message for error in parser.error_log):
        raise RecursionError
    return page


def is_unpublished(page: Any) -> bool:
    """As Canvas marks a page in its export."""
    return bool(page.xpath("//meta[@name='workflow_state'][@content='unpublished']"))


def keep_what_is_seen(page: Any, left_out: LeftOut) -> None:
    from lxml import etree

    _write_formulas(page)
    _write_fields(page)
    _apply_styles(page, left_out)
    for element in page.xpath(_UNSEEN):
        if element.tag not in ("html", "body"):  # some are hidden until a script has run
            element.clear(keep_tail=True)
            element.tag = "span"
    for numbered in page.iter("ol"):
        _number_items(numbered)
    for element in [*page.iter(*_UNREAD)]:
        if next(element.iterancestors(*_UNREAD), None) is None:
            left_out[_UNREAD[element.tag]] += 1
    etree.strip_elements(page, *_UNREAD, with_tail=False)
    for mark in page.xpath("//sup[.//a[contains(@href, '#')] or parent::a[contains(@href, '#')]]"):
        _replace(mark, "span", f"[{mark.text_content().strip('[] ')}]")  # a footnote's mark is no exponent
    for code in page.xpath(_INLINE_CODE):
        _replace(code, "span", _as_code(code.text_content()))
    etree.strip_tags(page, *_INLINE)


def _as_code(text: str) -> str:
    code = inline_code(re.sub(r"\s*\n\s*", " ", text.strip()))
    return " " * text[:1].isspace() + code + " " * text[-1:].isspace()


def _replace(element: Any, tag: str, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = tag, text


def _write_formulas(page: Any) -> None:
    """The author's LaTeX is kept where the page has it."""
    scripts = page.xpath("//script[starts-with(@type, 'math/tex')]")
    for script in scripts:
        _replace(script, FORMULA_TAG, f"${(script.text or '').strip()}$")
    for copy in page.find_class("MJX_Assistive_MathML") if scripts else ():
        _replace(copy, "span", "")
    for math in [element for element in page.iter() if mathml_name(element) == "math"]:
        sources = (one.text for one in math.iter() if one.get("encoding") == "application/x-tex")
        described = math.get("alttext", "")
        latex = next(sources, None) or (described if _is_latex(described) else None)
        written = f"${latex.strip()}$" if latex else mathml_formula(math).text
        _replace(math, FORMULA_TAG, written or "[formula not read]" * bool(described))
        # MathML for screen readers is hidden, beside a drawing of the formula that is hidden from them.
        wrapper = math.getparent()
        if wrapper is not None and re.search("mathml|mml", f"{wrapper.tag} {wrapper.get('class')}".lower()):
            wrapper.attrib.clear()
    for image in page.xpath("//img[@alt][@class][not(@aria-hidden)]"):
        if _FORMULA_CLASS.search(image.get("class")) and image.get("alt").strip():
            _replace(image, FORMULA_TAG, f"${image.get('alt').strip('$ ')}$")


def _is_latex(description: str) -> bool:
    """A formula's description may as well be a placeholder, a file's name, or the formula read aloud."""
    return "\\" in description or bool(
        re.search("[_^]", description) and not re.search("[A-Za-z]{3}", description)
    )


def _write_fields(page: Any) -> None:
    """As a form shows them. A box with no words beside it only works a menu."""
    for field in page.xpath("//input[not(@hidden or @style)]"):
        kind, beside = field.get("type", "text").lower(), (field.tail or "").strip()
        if kind in ("checkbox", "radio") and (beside or field.getparent().tag in ("li", "td", "p")):
            _replace(field, "span", "☐ " if field.get("checked") is None else "☒ ")
        elif kind in ("text", "number", "date", "time", "email"):
            _replace(field, "span", field.get("value", ""))
    for choices in page.xpath("//select[.//option[@selected]][not(@hidden or @style)]"):
        _replace(choices, "span", ", ".join(choices.xpath(".//option[@selected]/text()")))


def _apply_styles(page: Any, left_out: LeftOut) -> None:
    """Word processors export scripts and struck-out text as styles, some by way of a class."""
    sheets = (re.sub(r"/\*[^*]*+\*/", "", sheet.text or "") for sheet in page.iter("style"))
    classes = {name: rules for sheet in sheets for name, rules in _CLASS_RULE.findall(sheet)}
    for element in page.xpath("//body//*[@style or @class or @face]"):
        named = (classes.get(name, "") for name in element.get("class", "").split())
        style = ";".join([element.get("style", ""), *named]).lower()
        family = _FONT_FAMILY.search(style)
        if element.text and (font := element.get("face") or (family and family[1])):
            element.text = as_drawn(element.text, font, font, left_out)
        tag = next((tag for tag, pattern in _STYLED_AS.items() if pattern.search(style)), None)
        if tag and element.tag in _INLINE:
            element.tag = tag
        elif tag == "del":  # a cell or an item keeps its place
            left_out[STRUCK_OUT] += 1
            element.text, element[:] = None, []


def _number_items(numbered: Any) -> None:
    items = numbered.findall("li")
    step = 1 if numbered.get("reversed") is None else -1
    number = whole_number(numbered.get("start"), 1 if step > 0 else len(items))
    style = numbered.get("type", "1")
    if named := re.search(r"(lower|upper)-(alpha|latin|roman)", numbered.get("style", "")):
        style = "i" if named[2] == "roman" else "a"
        style = style.upper() if named[1] == "upper" else style
    for item in items:
        number, first = whole_number(item.get("value"), number), item
        while len(first) and not (first.text or "").strip() and first[0].tag in ("p", "div"):
            first = first[0]
        if item.text_content().strip():
            first.text = f"{numeral(number, style)}. {first.text or ''}"
        number += step
