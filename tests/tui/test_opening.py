import os
import subprocess
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from studybot_tui import opening

from studybot.errors import InputError
from studybot.types import Location


@pytest.fixture
def open_on(monkeypatch, course):
    def run(platform, name, editor=""):
        monkeypatch.setattr(opening, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setenv("VISUAL", editor)
        monkeypatch.delenv("EDITOR", raising=False)
        folder = course({name: "Bees dance."})
        opening.open_source(SimpleNamespace(suspend=nullcontext), folder, name, Location(line=3), None)
        return folder / name

    return run


@pytest.mark.parametrize(
    ("platform", "editor", "command"),
    [
        ("win32", r"C:\Users\O'Neil\edit.exe -n", [r"C:\Users\O'Neil\edit.exe", "-n"]),
        ("win32", r'"C:\Program Files\Code\code.exe" --wait', [r"C:\Program Files\Code\code.exe", "--wait"]),
        ("linux", r"/opt/my\ tools/vim -c 'set #x'", ["/opt/my tools/vim", "-c", "set #x", "+3"]),
    ],
)
def test_the_editors_command_is_read_as_its_system_writes_it(open_on, monkeypatch, platform, editor, command):
    started = []
    monkeypatch.setattr(subprocess, "run", lambda words, check: started.append(words))
    path = open_on(platform, "notes.md", editor)
    assert started == [[*command, path]]


def test_an_unclosed_quote_is_explained(open_on):
    with pytest.raises(InputError, match=r"\$EDITOR"):
        open_on("linux", "notes.md", '"vim')


def test_windows_opens_a_document_but_only_the_folder_of_a_script(open_on, monkeypatch):
    started = []
    monkeypatch.setattr(os, "startfile", started.append, raising=False)
    document, script = open_on("win32", "a & b.docx"), open_on("win32", "run.py")
    assert started == [document, script.parent]


def test_a_document_that_windows_has_no_program_for_is_explained(open_on, monkeypatch):
    def refuse(path):
        raise OSError("No application is associated with the specified file")

    monkeypatch.setattr(os, "startfile", refuse, raising=False)
    with pytest.raises(InputError, match="Nothing here opens"):
        open_on("win32", "talk.vtt")
