import json
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from studybot.errors import UnreadableFileError
from studybot.readers import load_file
from studybot.readers.blocks import clean_document
from studybot.readers.by_content import read_by_content
from studybot.readers.pdf.document import is_pdf, read_pdf
from tests.readers import samples
from tests.readers.samples import read

REFUSED = [
    (b"", "empty"),
    (b" \n\n", "empty"),
    (random.Random(0).randbytes(500), "binary"),
    (bytes(range(128)), "binary"),
    (b"PK\x03\x04..word/document.xml", "Word document is damaged"),
    (b"PK\x03\x04..ppt/presentation.xml", "presentation is damaged"),
    (b"\x89PNG\r\n", "image"),
    (b"<!DOCTYPE html><script>draw()</script>", "scripts"),
    (b"<html>" + b"<div>" * 5000 + b"Tides", "nested too deep"),
    (b"\\section{A}" + b"{" * 5000, "nested too deep"),
    (b"tide " * 4_000_001, "20,000,000 characters"),
    (b'{"port": "Brest"}', "unknown kind"),
    (b'{"cells": [{"cell_type": "co', "notebook is damaged or truncated"),
    (b'{"type": "excalidraw", "elements": 3}', "drawing is damaged"),
    (b'{"nbformat": 3, "worksheets": 3}', "notebook is damaged"),
    (b"[" * 100_000, "nested too deep"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_the_cause_is_named(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data)


def test_load_file(tmp_path):
    path = tmp_path / "notes"
    with pytest.raises(UnreadableFileError, match="does not exist"):
        load_file(path)
    with pytest.raises(UnreadableFileError, match="folder"):
        load_file(tmp_path)
    path.write_bytes(b"Tides")
    assert load_file(path).data == b"Tides"
    os.truncate(path, 200_000_001)
    with pytest.raises(UnreadableFileError, match="200 MB"):
        load_file(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs FIFOs")
def test_a_fifo_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UnreadableFileError, match="pipe"):
        load_file(tmp_path / "pipe")


def test_permission_denied(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError

    (tmp_path / "notes").touch()
    # File modes don't stop the root user.
    monkeypatch.setattr(Path, "open", deny)
    with pytest.raises(UnreadableFileError, match="Permission"):
        load_file(tmp_path / "notes")


JSON_FILES = [
    {"title": "T", "segments": [{"text": "Ebb", "start": 1, "speaker": "Ana"}]},
    {"uri": "u", "text": "Why?", "target": [{"selector": [{"type": "TextQuoteSelector", "exact": "Ebb"}]}]},
    samples.notebook(samples.markdown_cell("# Fit"), samples.code_cell("f()", {"data": {"text/plain": "1"}})),
    [samples.highlight("1 Tides\r The sea", comment={"text": "Why?"}), samples.highlight("rises.", 2)],
    samples.drawing(
        *samples.box("Sea", 0, 0),
        *samples.box("Sky", 0, 100),
        samples.arrow("Sea", "Sky", points=[[0, 0], [0, 9]]),
        samples.shape("frame", 0, 0, 200, 200, type="frame", name="Cycle"),
    ),
]
FILES = [
    *(json.dumps(value).encode() for value in JSON_FILES),
    b"---\ntitle: T\n---\n# A\n$x$ <!-- c -->\n\n|a|b|\n|-|-|\n|1|2|\n\n> - $$\n> y\n> $$\n```py\nz\n```",
    rb"\documentclass{a}\def\b#1{#1}\begin{document}\b{x} \verb|y| \SI{1}{\gram}\iffalse z\fi\end{document}",
    b"# A\n1. [[b|c]] ~~d~~ ==e== x<sup>2</sup> {% f %}\n\n<table><tr><td>1</table>",
    b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Ebb &amp; flow\n",
    b"1\n00:00:01,000 --> 00:00:02,000\nAna: Ebb\n",
    b"0:00:01.000,0:00:02.000\nEbb\n",
    b"Tides\n0:00\nebb and\n[0:05] Ana: flow\n",
    b'Port;Range;Note\nBrest;6;"big"\nOslo;0;small\n',
    b"<html><h1>A</h1><table><tr><td rowspan=2>1<td>2<tr><td>3</table><pre>x</pre>",
    b"Tides\n- Your Highlight on page 7 | Location 9\n\nEbb\n==========\n",
    samples.pdf([("1 Tides", 700, 14), ("The sea ri-", 680, 10), ("ses.", 668, 10)], title="Seas"),
]
ODD_VALUES = [None, True, -1, 0, 10**400, 1e308, float("nan"), "", " ", "\ud800", [], [[]], {}, {"a": None}]


def with_one_odd_value(value, draw):
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 7)) == 7:
        return draw(st.sampled_from(ODD_VALUES))
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    changed[key] = with_one_odd_value(value[key], draw)
    return changed


@st.composite
def mangled_files(draw):
    if draw(st.booleans()):
        return json.dumps(with_one_odd_value(draw(st.sampled_from(JSON_FILES)), draw)).encode()
    data = draw(st.sampled_from(FILES))
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.sampled_from([0, 1, 9, 999])) :]


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(mangled_files())
def test_mangled_files_are_read_or_refused(data):
    # Beneath the net that catches any fault, so that one of our own can't pass for a damaged file.
    with suppress(UnreadableFileError):
        clean_document(
            read_pdf(data) if is_pdf(data) else read_by_content(data, "notes.txt")
        ).model_dump_json()
