import random

import pptx
import pytest
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from studybot.indexing.chunking import chunk
from tests.readers.samples import read, saved, texts

DIAGRAM = "http://schemas.openxmlformats.org/drawingml/2006/diagram"


@pytest.fixture
def deck():
    return pptx.Presentation()


def blank(deck):
    return deck.slides.add_slide(deck.slide_layouts[6])


def test_runs_and_numbers(deck):
    def paragraph(*runs, numbering=""):
        inside = "".join(f"<a:r><a:rPr {formats}</a:rPr><a:t>{text}</a:t></a:r>" for text, formats in runs)
        return parse_xml(f"<a:p {nsdecls('a')}><a:pPr>{numbering}</a:pPr>{inside}</a:p>")

    letters = '<a:buAutoNum type="alphaLcParenR" startAt="2"/>'
    blank(deck).shapes.add_textbox(0, 0, 9, 9).text_frame._txBody.extend(
        [
            paragraph(("a \uf06c wave", '><a:sym typeface="Symbol"/>'), numbering=letters),
            paragraph(
                ("old ", 'strike="sngStrike">'), ("x", ">"), ("0", 'baseline="-25000">'), numbering=letters
            ),
        ]
    )
    blank(deck).element.set("show", "0")
    document = read(saved(deck))
    assert texts(document) == ["b) a λ wave", "c) x_0"]
    assert document.warnings == ["Not read: 1 struck-out passage, 1 hidden slide."]


def test_a_merged_cell_is_read_in_each_row(deck):
    table = blank(deck).shapes.add_table(3, 2, 0, 0, 900, 900).table
    table.cell(1, 0).merge(table.cell(2, 0))
    for at, text in enumerate(["Sea", "Port", "Baltic", "Riga", "", "Kiel"]):
        table.cell(*divmod(at, 2)).text = text
    assert texts(read(saved(deck))) == ["Sea | Port", "Baltic | Riga", "Baltic | Kiel"]


def test_charts_give_their_values(deck):
    bars, points = CategoryChartData(number_format="0%"), XyChartData()
    bars.categories = ["Riga", "Kiel"]
    bars.add_series("Ice", [0.4, None])
    bars.add_series("Fog", [0.1, 0.25])
    points.add_series("Depth").add_data_point(2, 7.5)
    shapes = blank(deck).shapes
    shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, 0, 0, 9, 9, bars).chart.chart_title.text_frame.text = "Days"
    shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, 0, 9, 9, points)
    assert texts(read(saved(deck))) == [
        *("Days", "Category | Ice | Fog", "Riga | 40% | 10%", "Kiel | | 25%"),
        *("Category | Depth", "2 | 7.5"),
    ]


def test_smart_art_is_read_in_its_own_order(deck):
    points = "".join(
        f'<pt modelId="{name}"><t><a:p><a:r><a:t>{name}</a:t></a:r></a:p></t></pt>'
        for name in ("Waves", "neap", "Tides", "spring")
    )
    links = "".join(
        f'<cxn srcId="{parent}" destId="{child}" srcOrd="{order}"/>'
        for parent, child, order in [
            (0, "Waves", 1),
            (0, "Tides", 0),
            ("Tides", "neap", 1),
            ("Tides", "spring", 0),
        ]
    )
    model = (
        f'<dataModel xmlns="{DIAGRAM}" {nsdecls("a")}><pt modelId="0" type="doc"/>{points}{links}</dataModel>'
    )
    slide = blank(deck)
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "application/xml", deck.part.package, model.encode())
    key = slide.part.relate_to(part, f"{DIAGRAM}Data")
    slide.shapes._spTree.append(parse_xml(f'<relIds xmlns="{DIAGRAM}" {nsdecls("r")} r:dm="{key}"/>'))
    assert texts(read(saved(deck))) == ["Tides: spring; neap", "Waves"]


def test_a_slide_that_builds_up_is_indexed_once_with_all_its_notes(deck):
    for body in ("Moon", "Moon\nSun", "Moon\nSun\nWind", "Moon\nCoast"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = "Causes", body
    deck.slides[0].notes_slide.notes_text_frame.text = "Pause here."
    passages = chunk(read(saved(deck)), "a.pptx")
    assert [(passage.sentences[0].location.slide, passage.text) for passage in passages] == [
        (1, "Pause here."),
        (3, "Causes\nMoon\nSun\nWind"),
        (4, "Causes\nMoon\nCoast"),
    ]


LABELLED = ["Spring tides", "Come at full and new moon", "Neaps", "Come at the two quarters"]


@pytest.mark.parametrize(
    "places",
    [
        [(0, 10), (0, 30), (41, 10), (41, 30)],  # labels above, and the columns closer than the rows
        [(0, 10), (60, 10), (0, 19), (60, 19)],  # labels beside, and the rows closer than the columns
        [(0, 10), (0, 20), (0, 30), (0, 40)],
    ],
)
def test_boxes_are_read_as_they_stand_in_whatever_order_they_were_made(deck, places):
    boxes = [("Two kinds", 0, 0, 99), *((text, *at, 40) for text, at in zip(LABELLED, places, strict=True))]
    boxes.append(("Both are regular", 0, 60, 99))
    for seed in range(8):
        shapes = blank(deck).shapes
        for text, left, top, width in random.Random(seed).sample(boxes, len(boxes)):
            shapes.add_textbox(left, top, width, 9).text = text
    assert texts(read(saved(deck))) == ["Two kinds", *LABELLED, "Both are regular"] * 8


def test_placeholders_and_groups_stand_where_they_are_shown(deck):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "Body"
    group = slide.shapes.add_group_shape()
    group.shapes.add_textbox(500_000, 0, 5_000_000, 100_000).text = "Moved below"
    group.top = 6_500_000
    slide.shapes.add_textbox(500_000, 1_400_000, 5_000_000, 100_000).text = "Above"
    assert texts(read(saved(deck))) == ["Above", "Body", "Moved below"]
