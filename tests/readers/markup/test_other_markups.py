import pytest

from tests.readers.samples import read, texts

ORG = """#+TITLE: Tides
#+OPTIONS: toc:nil
* TODO Forces :sea:
:PROPERTIES:
:ID: 4f2a
:END:
The *moon* pulls on [[https://example.org][the /whole/ sea]].
Call =rise(a*b*c)= for 2*3*4 in and/or $x_1 * y$ [[file:a.png]]
1. Spring
2. Neap
| Port  | Range |
|-------+-------|
| Brest | 6.1   |
#+BEGIN_SRC python
  if tide:
      rise()
#+END_SRC
"""
RESTRUCTURED = """.. _top:

Forces
======
.. A comment.

The **moon** pulls on :ref:`the whole sea <sea>`.
Call ``rise(a*b*c)`` for 2*3*4 in and/or :math:`x_1 * y`

#. Spring
#. Neap

===== =====
Port  Range
===== =====
Brest 6.1
===== =====

.. code-block:: python
   :linenos:

   if tide:
       rise()

.. image:: a.png
"""
TYPST = """#import "@preview/notes:1.0.0": *
#set document(
  title: "Tides",
)
= Forces <forces>
#let body = [moon] // A comment.
The *#body* pulls on #link("https://example.org")[the _whole_ sea].
Call `rise(a*b*c)` for 2\\*3\\*4 in and/or \\$x_1 \\* y\\$ #image("a.png")
+ Spring
+ #text(fill: rgb("#ff0000"))[Neap]
#figure(table(columns: (auto, 1fr), stroke: none,
  table.header[*Port*][Range], table.hline(),
  [Brest], "6.1",
))
```python
if tide:
    rise()
```
"""


@pytest.mark.parametrize(("name", "text"), [("a.org", ORG), ("a.rst", RESTRUCTURED), ("a.typ", TYPST)])
def test_one_page_reads_alike_in_each(name, text):
    document = read(text, name)
    assert [(block.kind, block.text) for block in document.blocks] == [
        ("heading", "Forces"),
        ("prose", "The moon pulls on the whole sea."),
        ("prose", "Call `rise(a*b*c)` for 2*3*4 in and/or $x_1 * y$"),
        ("prose", "1. Spring"),
        ("prose", "2. Neap"),
        ("columns", "Port | Range"),
        ("row", "Brest | 6.1"),
        ("code", "if tide:\n    rise()"),
    ]
    lines = text.split("\n")
    for block, word in zip(
        document.blocks, ["Forces", "pulls", "Call", "Spring", "Neap", "Port", "Brest", "tide:"], strict=True
    ):
        assert word in lines[block.location.line - 1]
    assert (document.blocks[-1].location.heading, document.warnings) == ("Forces", ["Not read: 1 picture."])


@pytest.mark.parametrize(
    ("name", "text", "expected", "unread"),
    [
        ("a.org", "It is +five+ six.\n* Key :noexport:\n** A\nSeven.\n* Next", ["It is six.", "Next"], 2),
        ("a.org", "- Ebb :: the /falling\n  tide/[fn:1]\n# Aside", ["Ebb: the falling tide [note 1]"], 0),
        (
            "a.rst",
            ".. exercise:: Tides\n   :label: a\n\n   Find H\\ :sub:`2`\\ O.",
            ["Tides", "Find H_2O."],
            0,
        ),
        (
            "a.rst",
            ".. seealso:: The *next*\n   part.\n\nEbb\n   The fall.",
            ["The next part.", "Ebb: The fall."],
            0,
        ),
        ("a.rst", "Ebb\n\n.. include:: a.rst\n\n.. math:: a^2\n   :label: b", ["Ebb", "$$a^2$$"], 1),
        ("a.rst", ".. note::\n\n   See `the chart`_ and snake_case.", ["See the chart and snake_case."], 0),
        ("a.typ", "It is #strike[five] six.\n#if key [\nSeven.\n] else [No.]\nEnd", ["It is six.", "End"], 2),
        ("a.typ", "2#super[n] of $ a_1/b * c $ in snake_case", ["2^n of a_1/b * c in snake_case"], 0),
        ("a.typ", "It is #calc.pow(2, n) or #unit(kg).", ["It is #calc.pow(2, n) or #unit(kg)."], 1),
        ("a.typ", '#definition("Ebb")[\n  The fall.\n]', ["Definition (Ebb): The fall."], 0),
        ("a.typ", '#show: exam.with(date: "4 May")\n#let f(x) = [No #x]\n#f[ebb]', ["Date: 4 May", "ebb"], 1),
        ("a.typ", "/ Ebb: the fall /* old */\n\n#box[never closed", ["Ebb: the fall", "never closed"], 0),
    ],
)
def test_what_is_not_shown_is_counted(name, text, expected, unread):
    document = read(text, name)
    assert texts(document) == expected
    assert sum(len(warning.split(",")) for warning in document.warnings) == unread
