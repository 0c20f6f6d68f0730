import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.readers.samples import kinds, read, saved, texts, word_file

UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def run(text, formats=""):
    return f'<w:r><w:rPr>{formats}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def m(name, *parts, **options):
    stated = "".join(f'<m:{key} m:val="{value}"/>' for key, value in options.items())
    inside = "".join(part if part[0] == "<" else f"<m:r><m:t>{part}</m:t></m:r>" for part in parts)
    return f"<m:{name}>{f'<m:{name}Pr>{stated}</m:{name}Pr>' * bool(stated)}{inside}</m:{name}>"


HALF = m("f", m("num", "1"), m("den", "2"))


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (run("3") + run("k", UP) + run(" ways"), "3^k ways"),
        (run("10") + run("–", UP) + run("6", UP) + run(" m"), "10^−6 m"),
        (run("CO") + run("2", DOWN) + run(" and H") + run("2", DOWN) + run("S"), "CO_2 and H_2S"),
        (run("Mg") + run("2+", UP) + run(" on the 3") + run("rd", UP), "Mg^(2+) on the 3rd"),
        (run("7 ") + '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>' + run(" 6"), "7 ≥ 6"),
        (run("4 k") + run("W", '<w:rFonts w:ascii="Symbol"/>'), "4 kΩ"),
        (run("Ebb ") + '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>', "Ebb →"),
        (run("high ", "<w:dstrike/>") + run("low", '<w:strike w:val="0"/>') + run("!", "<w:vanish/>"), "low"),
        (run("3") + m("oMath", HALF), "3 1/2"),
        (m("oMath", HALF, "gt"), "(1/2)gt"),
        (m("oMath", m("sSup", m("e", HALF), m("sup", "n"))), "(1/2)^n"),
        (m("oMath", "2", m("rad", m("deg", "3"), m("e", "8"))), "2(8)^(1/3)"),
        (m("oMath", m("bar", m("e", "PQ"), pos="top"), "+", m("acc", m("e", "a"))), "overline(PQ)+â"),
        (m("oMath", m("nary", m("sub", "i=1"), m("sup", "n"), m("e", "i"), chr="∑")), "∑_(i=1)^n i"),
        (m("oMath", m("d", m("e", "x"), begChr="|", endChr="|")), "|x|"),
        (
            m("oMath", m("m", m("mr", m("e", "1"), m("e", "2")), m("mr", m("e", "3"), m("e", "4")))),
            "1, 2; 3, 4",
        ),
    ],
)
def test_formatting_and_equations_keep_their_meaning(inside, expected):
    assert texts(read(saved(word_file(inside)))) == [expected]


def test_what_is_left_out_is_counted():
    made = word_file(
        run("Dues are ") + run("ten ", '<w:rStyle w:val="Gone"/>') + run("six."),
        '<w:r><w:sym w:font="Webdings" w:char="F041"/></w:r>',
        '<w:r><w:object><o:OLEObject xmlns:o="urn:o" ProgID="Equation.3"/></w:object></w:r>',
    )
    made.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    document = read(saved(made))
    assert texts(document) == ["Dues are six.", "\ufffd", "[formula not read]"]
    assert document.warnings == ["Not read: 1 struck-out passage, 1 unknown symbol, 1 embedded object."]


def test_list_numbers():
    def item(text, level=0, list_id=70):
        place = f'<w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/>'
        return f"<w:pPr><w:numPr>{place}</w:numPr></w:pPr>{run(text)}"

    made = word_file(
        item("Moor"), item("Bow", 1), item("Stern", 1), item("Sail"), item("Jib", 1), item("Dock", 0, 71)
    )
    definitions = f"""<w:numbering {nsdecls("w")}><w:abstractNum w:abstractNumId="70">
        <w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="decimal"/><w:lvlText w:val="Task %1:"/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>
        <w:num w:numId="70"><w:abstractNumId w:val="70"/></w:num>
        <w:num w:numId="71"><w:abstractNumId w:val="70"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num></w:numbering>"""
    made.part.numbering_part.element.extend(parse_xml(definitions))
    made.add_paragraph("By style", "List Number")
    made.add_paragraph("A bullet", "List Bullet")
    assert texts(read(saved(made))) == [
        *("Task 4: Moor", "4.i Bow", "4.ii Stern", "Task 5: Sail", "5.i Jib", "Task 1: Dock"),
        *("1. By style", "A bullet"),
    ]


def test_merged_cells_and_a_header_of_two_rows():
    made = word_file()
    table = made.add_table(4, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Port"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Range"
    table.cell(2, 1).merge(table.cell(2, 2)).text = "closed"
    for row, column, text in [
        (1, 1, "spring"),
        (1, 2, "neap"),
        (2, 0, "Brest"),
        (3, 0, "Oslo"),
        (3, 2, "0.2"),
    ]:
        table.cell(row, column).text = text
    assert kinds(read(saved(made))) == [
        ("columns", "Port | Range spring | Range neap"),
        ("row", "Brest | closed | closed"),
        ("row", "Oslo | | 0.2"),
    ]


@pytest.mark.parametrize(
    "layout", ["{name}   0:{at:02}\n{said}", "0:0:{at}.0 --> 0:0:{at}.900\n{name}\n{said}"]
)
def test_a_transcript_is_cited_by_time_and_speaker(layout):
    turns = [
        (2, "Ana Li", "Why twice a day?"),
        (9, "Bo Ek", "There are two bulges."),
        (20, "Ana Li", "I see."),
    ]
    made = word_file(run("Tide class"))
    for at, name, said in turns:
        made.add_paragraph(layout.format(at=at, name=name, said=said))
    blocks = read(saved(made)).blocks[1:]
    assert [(block.location.seconds, block.location.speaker, block.text) for block in blocks] == turns


def field(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


def test_forms_are_read_as_they_were_filled_in():
    def filled(state, label):
        return (
            f"{field('begin', f'<w:ffData>{state}</w:ffData>')}{field('end')}<w:r><w:t> {label}</w:t></w:r>"
        )

    entries = '<w:listEntry w:val="Monday"/><w:listEntry w:val="Friday"/>'
    made = word_file(
        filled('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "Goggles"),
        filled('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>', "Gloves"),
        filled(f'<w:ddList><w:result w:val="1"/>{entries}</w:ddList>', "lab"),
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r><w:t>Choose.</w:t></w:r></w:sdtContent></w:sdt>",
    )
    assert texts(read(saved(made))) == ["☒ Goggles", "☐ Gloves", "Friday lab"]


def test_headers_and_footers_are_read_once_without_page_numbers():
    made = word_file("<w:r><w:t>Answer all parts.</w:t></w:r>")
    section = made.sections[0]
    section.header.paragraphs[0].text = "Exam: 4 May"
    section.first_page_header.paragraphs[0].text = "Not shown"
    code = "<w:r><w:instrText> PAGE </w:instrText></w:r>"
    number = f"{field('begin')}{code}{field('separate')}<w:r><w:t>2</w:t></w:r>{field('end')}"
    count = '<w:r><w:t> of </w:t></w:r><w:fldSimple w:instr="NUMPAGES"><w:r><w:t>9</w:t></w:r></w:fldSimple>'
    footer = word_file(f"<w:r><w:t>Room 12 | Page </w:t></w:r>{number}{count}").paragraphs[0]._p
    section.footer._element.append(footer)
    made.add_section()
    assert texts(read(saved(made))) == ["Exam: 4 May", "Answer all parts.", "Room 12"]
