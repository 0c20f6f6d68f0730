"""Builds PDFs stroke by stroke. Text is in Courier, whose glyphs are all 0.6 of its size wide."""

from tests.readers.samples import read

PORTRAIT, LANDSCAPE = "/MediaBox[0 0 612 792]", "/MediaBox[0 0 792 612]"
_SYMBOL_CODES = {"√": 0xD6, "∑": 0xE5, "=": 0x3D, "⎛": 0xE6, "⎝": 0xE8, "⎞": 0xF6, "⎠": 0xF8, "π": 0x70}


def text(words, x, y, size=10, font="Courier"):
    return f"BT /{font} {size} Tf {x} {y} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def symbol(character, x, y, size=10):
    return f"BT /Symbol {size} Tf {x} {y} Td <{_SYMBOL_CODES[character]:x}> Tj ET\n"


def row(x, y, *runs):
    """Each run is a text, or a text and how far it is raised in smaller type."""
    drawn = ""
    for run in runs:
        words, rise = (run, 0) if isinstance(run, str) else run
        size = 7 if rise else 10
        drawn += text(words, x, y + rise, size)
        x += 0.6 * size * len(words)
    return drawn


def rule(left, y, right, top=None):
    return f"0.4 w {left} {y} m {right} {y if top is None else top} l S\n"


def picture(left, bottom, width, height, image=None):
    size, pixels = (image.size, image.convert("L").tobytes()) if image else ((1, 1), b"x")
    described = f"/W {size[0]} /H {size[1]} /BPC 8 /CS /G /F /AHx"
    return f"q {width} 0 0 {height} {left} {bottom} cm BI {described} ID {pixels.hex()}> EI Q\n"


def pdf(*pages, shape=PORTRAIT, own_font="Courier", meanings=None, widths=None, catalog=""):
    """The font Own is called `own_font`, and `meanings` says what its letters stand for.

    With `widths` it is numbered from "!" on, as macOS does it.
    """
    pairs = (
        f"<{ord(code):02x}><{stands_for.encode('utf-16-be').hex()}>"
        for code, stands_for in (meanings or {}).items()
    )
    listed = f"{len(meanings or {})} beginbfchar {' '.join(pairs)} endbfchar"
    table = f"1 begincodespacerange <00><ff> endcodespacerange {listed}"
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}{}>>".format
    latin = "/Encoding/WinAnsiEncoding"
    own = font(own_font, f"{latin}/ToUnicode 3 0 R")
    if widths:
        numbered = f"/FirstChar 33/LastChar {32 + len(widths)}/Widths[{' '.join(map(str, widths))}]"
        own = font(f"ABCDEF+{own_font}", f"{numbered}/ToUnicode 3 0 R").replace("Type1", "TrueType")
    courier = f"/Courier{font('Courier', latin)}/Bold{font('Courier-Bold', latin)}"
    fonts = f"<</Font<<{courier}/Symbol{font('Symbol', '')}/Own 4 0 R>>>>"
    objects, kids = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", "", _stream(table), own], []
    for page in pages:
        objects.append(_stream(page))
        objects.append(f"<</Type/Page/Parent 2 0 R{shape}/Resources{fonts}/Contents {len(objects)} 0 R>>")
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF".encode()


def _stream(content):
    return f"<</Length {len(content)}>>stream\n{content}\nendstream"


def reading(*pages, **options):
    return "\n".join(block.text for block in read(pdf(*pages, **options)).blocks)
