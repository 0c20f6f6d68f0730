import pytest

from tests.readers.samples import read, texts

NOTES = """---
title: "Tides"
---
# Causes

The **moon** pulls
the [sea](https://example.org).

<!-- a draft

still a draft -->
- spring
- neap

| Port | Range |
|---|---|
| Brest | 6 m |

```python
# not a heading
```

```text
high water
```
"""


@pytest.mark.parametrize("name", ["tides.md", "tides.txt"])
def test_structure(name):
    document = read(NOTES, name)
    assert document.title == "Tides"
    assert {block.location.heading for block in document.blocks} == {"Causes"}
    assert [(block.kind, block.text, block.location.line) for block in document.blocks] == [
        ("heading", "Causes", 4),
        ("prose", "The moon pulls the sea.", 6),
        ("prose", "spring", 12),
        ("prose", "neap", 13),
        ("columns", "Port | Range", 15),
        ("row", "Brest | 6 m", 17),
        ("code", "# not a heading", 20),
        ("lines", "high water", 24),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$a*b*c$ and $\{x\}_i _j_$", r"$a*b*c$ and $\{x\}_i _j_$"),
        ("$5 or *just* $6", "$5 or just $6"),
        ("$$\na\n- b\n$$", "$$ a - b $$"),
        ("<eos>\nends it, as </s> does", "<eos> ends it, as </s> does"),
        ('<span class="x">High</span><br>water<!-- check --> &amp; wind', "High water & wind"),
        ("<!-- never closed", "<!-- never closed"),
    ],
)
def test_inline_text(source, expected):
    assert texts(read(source, "a.md")) == [expected]


def test_title_falls_back_to_the_first_h1():
    assert read("## Before\n# Tides\n# Waves").title == "Tides"


def test_the_name_breaks_a_tie():
    assert texts(read("2*3*4", "a.txt")) == ["2*3*4"]
    assert texts(read("*High* water", "a.md")) == ["High water"]
