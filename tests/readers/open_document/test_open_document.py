import pytest

from studybot.errors import UnreadableFileError
from tests.readers.samples import kinds, read, texts, zipped

NAMES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "o": "office",
        "t": "text",
        "s": "style",
        "d": "drawing",
        "b": "table",
        "p": "presentation",
    }.items()
)
STYLES = """<s:style s:name="Up"><s:text-properties s:text-position="super 58%"/></s:style>
<s:style s:name="Struck"><s:text-properties s:text-line-through-style="solid"/></s:style>
<s:style s:name="Gone" s:parent-style-name="Struck"/>
<t:list-style s:name="L">
<t:list-level-style-number t:level="1" s:num-format="1" s:num-suffix="." t:start-value="3"/>
<t:list-level-style-number t:level="2" s:num-format="a" s:num-prefix="(" s:num-suffix=")"/></t:list-style>"""


def opened(kind, body, **members):
    styles = f"<o:automatic-styles>{STYLES}</o:automatic-styles>"
    content = f"<o:document-content {NAMES}>{styles}<o:body><o:{kind}>{body}"
    return read(zipped({"content.xml": f"{content}</o:{kind}></o:body></o:document-content>", **members}))


def cell(text, options=""):
    return f"<b:table-cell {options}><t:p>{text}</t:p></b:table-cell>"


def test_a_text():
    document = opened(
        "text",
        """<t:h>Tides</t:h>
        <t:p>It is <t:span t:style-name="Gone">five</t:span>10<t:span t:style-name="Up">3</t:span><t:s/>or
        <d:frame><d:object href="./Object 1"/><d:image/></d:frame>.
        <t:note><t:note-citation>1</t:note-citation>
        <t:note-body><t:p>Roughly.</t:p></t:note-body></t:note><d:frame><d:image/></d:frame></t:p>
        <t:list t:style-name="L">
        <t:list-item><t:p>Moor</t:p>
        <t:list><t:list-item><t:p>Bow</t:p></t:list-item>
        </t:list></t:list-item><t:list-item><t:p>Sail</t:p></t:list-item></t:list>""",
        **{"Object 1/content.xml": "<math><mfrac><mn>5</mn><mn>8</mn></mfrac></math>"},
    )
    assert texts(document) == ["Tides", "It is 10^3 or 5/8.", "Roughly.", "3. Moor", "(a) Bow", "4. Sail"]
    assert (document.title, document.warnings) == ("Tides", ["Not read: 1 struck-out passage, 1 picture."])


def test_slides():
    def frame(text, role):
        return f'<d:frame p:class="{role}"><d:text-box><t:p>{text}</t:p></d:text-box></d:frame>'

    notes = f"<p:notes>{frame('Go slowly.', 'notes')}</p:notes>"
    frames = frame("Neap", "outline") + frame("Kinds", "title") + frame("2", "page-number")
    document = opened("presentation", f"<d:page/><d:page>{notes}{frames}</d:page>")
    assert texts(document) == ["Kinds", "Neap", "Go slowly."]
    assert {(block.location.slide, block.location.heading) for block in document.blocks} == {(2, "Kinds")}


def test_a_sheet_with_repeated_and_merged_cells():
    rows = [
        cell("Sea") + cell("May") + cell("June"),
        cell("Baltic", 'b:number-rows-spanned="2"') + cell("4%", 'b:number-columns-repeated="2"'),
        "<b:covered-table-cell/><b:table-cell/>" + cell("7%"),
    ]
    blank = '<b:table-cell b:number-columns-repeated="16384"/>'
    rest = f'<b:table-row b:number-rows-repeated="1048000">{blank}</b:table-row>'
    table = "".join(f"<b:table-row>{row}</b:table-row>" for row in rows)
    assert kinds(opened("spreadsheet", f'<b:table b:name="Fog">{table}{rest}</b:table>')) == [
        ("heading", "Fog"),
        ("columns", "Sea | May | June"),
        ("row", "Baltic | 4% | 4%"),
        ("row", "Baltic | | 7%"),
    ]


def test_a_password_is_named():
    with pytest.raises(UnreadableFileError, match="password"):
        opened(
            "text", "", **{"META-INF/manifest.xml": "<manifest><entry><encryption-data/></entry></manifest>"}
        )


def test_a_page_header_is_read_without_its_page_number():
    header = "<s:header><t:p>Exam: 4 May - <t:page-number>2</t:page-number></t:p></s:header>"
    pages = f"<o:master-styles><s:master-page>{header}</s:master-page></o:master-styles>"
    document = opened("text", "<t:p>Ebb</t:p>", **{"styles.xml": f"<o:styles {NAMES}>{pages}</o:styles>"})
    assert texts(document) == ["Exam: 4 May", "Ebb"]


def test_boxes_on_a_slide_are_read_as_they_stand():
    boxes = "".join(
        f'<d:frame x="1cm" y="{top}" width="9cm" height="5mm">'
        f"<d:text-box><t:p>{top}</t:p></d:text-box></d:frame>"
        for top in ("1in", "2cm", "5mm")
    )
    assert texts(opened("presentation", f"<d:page>{boxes}</d:page>")) == ["5mm", "2cm", "1in"]
