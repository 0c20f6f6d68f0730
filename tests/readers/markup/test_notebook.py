import json

from tests.readers.samples import code_cell, markdown_cell, notebook, read, texts


def stream(text):
    return {"output_type": "stream", "text": text}


def test_cells_carry_the_latest_heading():
    document = read(notebook(markdown_cell("# Fit\nWe *fit* it."), code_cell("  fit()", stream("done\n"))))
    assert document.title == "Fit"
    assert [(block.kind, block.text, block.location.model_dump()) for block in document.blocks] == [
        ("heading", "Fit", {"cell": 1, "heading": "Fit"}),
        ("prose", "We fit it.", {"cell": 1, "heading": "Fit"}),
        ("code", "  fit()", {"cell": 2, "heading": "Fit"}),
        ("lines", "done", {"cell": 2, "heading": "Fit"}),
    ]


def test_outputs_keep_only_what_was_printed():
    figure = {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 64x48 with 1 Axes>"]}}
    bars = [stream("\r 10%|#  |"), stream("\r 50%|## |\n100%|###|\n"), stream("\x1b[32mloss 0.2\x1b[0m\r\n")]
    error = {"output_type": "error", "ename": "KeyError", "evalue": "'tide'"}
    document = read(notebook(code_cell("", figure, *bars, error)))
    assert texts(document) == ["100%|###|\nloss 0.2", "KeyError: 'tide'"]


def test_raw_line_breaks_in_strings():
    assert texts(read(json.dumps(notebook(code_cell("a\nb"))).replace("\\n", "\n"))) == ["a\nb"]


def test_json_saved_from_a_web_page():
    lines = json.dumps(notebook(code_cell("a | b")), indent=1).splitlines()
    page = "Files\nRaw\n" + "\n".join(f"| {line} | |" for line in lines)
    assert texts(read(page)) == texts(read(page.replace("a | b", "a \\| b"))) == ["a | b"]
