import io
import zipfile

import docx
import pptx
import pytest

from tests.readers.samples import read, saved, texts, zipped


def changed(data, member, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    return zipped(members | {member: members[member].replace(old, new)})


def handout():
    made = docx.Document()
    made.add_paragraph("The tide turns.")
    return saved(made)


def test_a_document_with_macros():
    kinds = (
        b"openxmlformats-officedocument.wordprocessingml.document.main",
        b"ms-word.document.macroEnabled.main",
    )
    assert texts(read(changed(handout(), "[Content_Types].xml", *kinds))) == ["The tide turns."]


def test_a_slide_show():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Tides"
    show = changed(saved(deck), "[Content_Types].xml", b"presentation.main", b"slideshow.main")
    assert texts(read(show)) == ["Tides"]


@pytest.mark.parametrize("target", ["NULL", "../NULL", "#bookmark"])
def test_a_link_that_leads_nowhere(target):
    link = f'<Relationship Id="r99" Type="a/image" Target="{target}"/></Relationships>'.encode()
    data = changed(handout(), "word/_rels/document.xml.rels", b"</Relationships>", link)
    assert texts(read(data)) == ["The tide turns."]
