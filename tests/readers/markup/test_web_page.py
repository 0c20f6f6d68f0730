import pytest

from studybot.errors import UnreadableFileError
from tests.readers.samples import read, texts, zipped

ROOT = "<mroot><mi>x</mi><mn>3</mn></mroot>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<math><mn>2</mn><mfrac><mn>5</mn><mn>8</mn></mfrac></math>", ["2 5/8"]),
        (f"<math><mover>{ROOT}<mo>¯</mo></mover></math>", ["overline((x)^(1/3))"]),
        ("<math><msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup><mn>3</mn></math>", ["x_i^2 3"]),
        (
            '<span class="mwe-math-mathml-inline" style="display: none"><math alttext="a^2"></math></span>',
            ["$a^2$"],
        ),
        ("3<sup>k</sup>, CO<sub>2</sub>, 1<sup>1</sup>/<sub>2</sub>", ["3^k, CO_2, 1 1/2"]),
        ("<math><menclose notation=updiagonalstrike><mn>2</mn></menclose></math>", ["cancel(2)"]),
        ("In 1902<sup><a href='#n'>4</a></sup>", ["In 1902[4]"]),
        ("<s>Ten</s> <del>Nine</del> <span style='text-decoration: line-through'>Two</span> Six", ["Six"]),
        (
            "<style>.a{vertical-align:super}.b{text-decoration:line-through}</style>"
            "<p>2<span class=a>8</span><span class=b>9</span>",
            ["2^8"],
        ),
        ('4 <font face="Symbol">m</font>s', ["4 μs"]),
        (
            "<ol start=3 type=a><li>Moor<li><p>Sail</p><li value=9>Dock</ol>",
            ["c. Moor", "d. Sail", "i. Dock"],
        ),
        (
            "<table><tr><td colspan=3>Hours<tr><th>Port<th>Sat<th>Sun<tr><td>Kiel<td colspan=2>shut"
            "<tr><td>Riga<td><td>9</table>",
            ["Hours", "Port | Sat | Sun", "Kiel | shut | shut", "Riga | | 9"],
        ),
    ],
)
def test_the_text_keeps_its_meaning(body, expected):
    assert texts(read(f"<html>{body}")) == expected


@pytest.mark.parametrize(("tag", "count"), [("<font size=2>", 3000), ("<span class=a>", 600)])
def test_unclosed_inline_tags(tag, count):
    assert texts(read("<html>" + f"{tag}ebb " * count + "<p>End"))[-1] == "End"


def test_what_is_left_out_is_counted():
    page = "<html><nav><img src=logo></nav>Ebb<img src=a><svg><text>x</text></svg><iframe></iframe><s>old</s>"
    assert read(page).warnings == ["Not read: 2 pictures, 1 embedded object, 1 struck-out passage."]


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
    "book/a.opf": """<package><metadata><title>Seas</title></metadata><manifest>
        <item id="b" href="b.xhtml"/><item id="a" href="first%20part.xhtml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/><itemref idref="lost"/></spine></package>""",
    "book/b.xhtml": "<html><body><p>It ebbs.</p></body></html>",
    "book/first part.xhtml": '<?xml version="1.0"?><html><head><script src="a"/></head>'
    "<body><h1>Tides</h1></body></html>",
}


def test_an_epub_is_read_in_the_order_of_its_spine():
    document = read(zipped(BOOK))
    assert [(block.text, block.location.heading) for block in document.blocks] == [
        ("Tides", "Tides"),
        ("It ebbs.", "Tides"),
    ]
    assert (document.title, document.warnings) == ("Seas", ["Not read: 1 missing chapter."])


def test_a_locked_epub_is_refused():
    lock = '<encryption><CipherReference URI="book/b.xhtml"/></encryption>'
    with pytest.raises(UnreadableFileError, match="DRM"):
        read(zipped({**BOOK, "META-INF/encryption.xml": lock}))
