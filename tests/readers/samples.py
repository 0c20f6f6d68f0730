"""Builders for small files of each format."""

import io
import json
import zipfile

from studybot.readers import read_bytes


def read(content, name="notes.txt"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    return read_bytes(content.encode() if isinstance(content, str) else content, name)


def texts(document):
    return [block.text for block in document.blocks]


def highlight(text, page=1, top=100, bottom=130, left=70, **extra):
    rect = {"x1": left, "y1": top, "x2": left + 300, "y2": bottom, "width": 800, "height": 1000}
    return {"position": {"boundingRect": rect, "pageNumber": page}, "content": {"text": text}, **extra}


def notebook(*cells):
    return {"cells": list(cells), "nbformat": 4}


def markdown_cell(source):
    return {"cell_type": "markdown", "source": source.splitlines(keepends=True)}


def code_cell(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": list(outputs)}


def drawing(*elements, **extra):
    return {"type": "excalidraw", "elements": list(elements), **extra}


def shape(id, x, y, width=100, height=40, type="rectangle", **extra):
    return {"id": id, "type": type, "x": x, "y": y, "width": width, "height": height, **extra}


def free_text(text, x, y, **extra):
    return shape(f"text {text}", x, y, height=25, type="text", text=text, **extra)


def box(label, x, y):
    return shape(label, x, y), free_text(label, x, y, containerId=label)


def arrow(source, target, **extra):
    ends = {"startBinding": {"elementId": source}, "endBinding": {"elementId": target}}
    return shape(f"{source} to {target}", 0, 0, type="arrow", **ends, **extra)


def pdf(*pages, title="", trailer=""):
    """A page is a list of (text, height, font size[, left]) and of annotations' entries, or "image"."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<</Title({title})>>"]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = []
    for page in pages:
        annotations = ""
        if page == "image":
            stream = "500 0 0 500 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        else:
            lines = [(*line, 72)[:4] for line in page if isinstance(line, tuple)]
            stream = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for text, y, size, x in lines)
            annotations = "".join(f"<</Type/Annot{entries}>>" for entries in page if isinstance(entries, str))
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        contents = f"/Contents {len(objects)} 0 R/Annots[{annotations}]"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}{contents}>>")
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF".encode()


def kinds(document):
    return [(block.kind, block.text) for block in document.blocks]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word_file(*paragraphs):
    """Each is the XML inside a paragraph, with the prefixes w and m."""
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    made = docx.Document()
    for inside in paragraphs:
        made.add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w', 'm')}>{inside}</w:p>"))
    return made
