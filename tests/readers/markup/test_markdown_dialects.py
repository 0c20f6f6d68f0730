import pytest

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import clean_document
from studybot.readers.by_content import read_by_content
from tests.readers.samples import read, texts


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is ~~ten **or** so~~ <del>two</del> six.", ["It is six."]),
        ("3<sup>k</sup> of CO<sub>2</sub>", ["3^k of CO_2"]),
        (r"So \(a_1 * b_1 * c\) holds \[sic\]", [r"So \(a_1 * b_1 * c\) holds [sic]"]),
        (
            "4. Moor\n9. Sail\n\nThen\n\n1) Bow\n1) Stern",
            ["4. Moor", "9. Sail", "Then", "1) Bow", "2) Stern"],
        ),
        ('1. Ebb\n2. Flood\n{: type="a"}', ["a. Ebb", "b. Flood"]),
        ("See [[Seas#North|that sea]], [[Moon#Orbit]] ![[a.png]] ^k3x9q1", ["See that sea, Moon > Orbit"]),
        ("> [!tip]- Rule\n> Wait. %%check\nthis%%", ["Rule: Wait."]),
        ("<aside>\nMind the ebb.\n</aside>", ["Mind the ebb."]),
        ('::: {.callout-note title="Rule"}\nWait [here]{.underline}.\n:::', ["Rule: Wait here."]),
        ('## Ebb {#sec-ebb .unnumbered}\n**Neap**{: .term data-x="1"} tide', ["Ebb", "Neap tide"]),
        ("{% comment %}\nOld.\n\n```\nx\n```\n{% endcomment %}\n{% if a %}New.{% endif %}", ["New."]),
        ('{{< hint "a" >}}Go [on]({{< ref "b" >}}/c).{{< /hint >}}', ["Go on."]),
        ("{% highlight c %}\na *b* c\n{% endhighlight %}", ["a *b* c"]),
        ("Ebb[^a] ends.\n\n[^a]: Slowly", ["Ebb ends.", "Footnote: Slowly"]),
        ("neap\n: a small tide\n^", ["neap: a small tide"]),
        ('![a.png](a.png "The pier.")', ["The pier."]),
        ("|a|b|\n|-|-|\n|$|x|$|`p|q`|\n|[[c|d]]|e|f|\n||5$|", ["a | b", "$|x|$ | `p|q`", "d | e|f", "| 5$"]),
        ("<table><tr><th>a<th>b\n\n<tr><td><td>2</table>", ["a | b", "| 2"]),
    ],
)
def test_markup_is_not_text(source, expected):
    assert texts(read(source, "a.md")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "x[[1]] and [[1, 2], [3, 4]] and [[ -f a ]]",
        "a == b and c==d or e==f",
        "7 %% 2 is 1",
        "{x=1} and {:.2f} and [^abc] and 2 ^10",
        "<s> the tide </s>",
    ],
)
def test_text_that_only_looks_like_markup_stays(text):
    assert texts(read(text, "a.md")) == [text]


def test_code_is_left_alone():
    code = "{% if a %} [[b]] ~~c~~ %% d %% {{< e >}}"
    assert texts(read(f"`{code}`\n\n```\n{code}\n```", "a.md")) == [f"`{code}`", code]


def test_highlights_and_warnings():
    document = read("It is ==six== ~~ten~~.\n\nSee ![](a.png) {% include b.md %}", "a.md")
    assert [block.highlighted for block in document.blocks] == [True, False]
    assert document.warnings == ["Not read: 1 embedded object, 1 struck-out passage, 1 picture."]


@pytest.mark.parametrize(
    "top",
    [
        "---\nlayout: x\naliases:\n  - ebb\n  - low tide\n---",
        '+++\nlayout = "x"\naliases = ["ebb", "low tide"]\n+++',
    ],
)
def test_front_matter_gives_its_text(top):
    assert texts(read(f"{top}\nIt falls.", "a.md")) == ["Also called: ebb, low tide", "It falls."]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.tex"])
def test_each_sentence_has_the_line_where_it_starts(name):
    document = read("The tide comes\nin. It fills the\nbasin and\nthe creek. And\nstays. Then it ebbs.", name)
    assert [(block.location.line, block.text) for block in document.blocks] == [
        (1, "The tide comes in."),
        (2, "It fills the basin and the creek."),
        (4, "And stays."),
        (5, "Then it ebbs."),
    ]


def test_a_deep_list_is_read_whole_or_refused():
    def nested(depth):
        return "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\nEnd"

    assert texts(read(nested(40), "a.md")) == ["item"] * 40 + ["End"]
    with pytest.raises(UnreadableFileError, match="nested too deep"):
        read(nested(120), "a.md")


def test_pasted_pictures_are_not_counted_as_text(monkeypatch):
    monkeypatch.setattr("studybot.readers.by_content.MAX_CHARACTERS", 1000)
    picture = f"data:image/svg+xml;base64,{'QUJD' * 500}"
    document = clean_document(
        read_by_content(f"Ebb ![]({picture}) ![][a]\n\n[a]: <{picture}>".encode(), "a.md")
    )
    assert (texts(document), document.warnings) == (["Ebb"], ["Not read: 2 pictures."])
