"""Opens a source outside the app, as near to the cited place as its viewer allows."""

import os
import shlex
import subprocess
import webbrowser
from pathlib import Path

import typer
from textual.app import App, SuspendNotSupported

from studybot.errors import InputError
from studybot.text.links import link_to, web_url
from studybot.types import Location

# The system would run some other kinds of file, so those are only shown in their folder.
_FOR_THE_BROWSER = (".pdf", ".mp3", ".mp4", ".m4a", ".webm", ".ogg", ".wav")
_FOR_THEIR_PROGRAM = (".docx", ".pptx", ".txt", ".md", ".vtt", ".srt", ".sbv", ".tex", ".ipynb", ".html")
_TAKE_A_LINE = ("vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "hx", "kak", "gedit")


def open_source(
    app: App[None], folder: Path | None, source: str, location: Location, url: str | None
) -> None:
    if url and web_url(url):
        _browse(url)
        return
    if folder is None:
        raise InputError("The file is on the server.", "Ask your teacher for a copy.")
    path, editor = folder / source, shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    if not path.is_file():
        raise InputError(f"{path} is no longer there.", "Index the course again.")
    if path.suffix.lower() in _FOR_THE_BROWSER:
        _browse(link_to(path.as_uri(), location) or "")
    elif editor and location.line:
        at_line = [f"+{location.line}"] if Path(editor[0]).stem in _TAKE_A_LINE else []
        try:
            with app.suspend():
                subprocess.run([*editor, *at_line, path], check=False)
        except (OSError, SuspendNotSupported) as error:
            raise InputError(f"Can't start {editor[0]} ({error}).", "Check $VISUAL and $EDITOR.") from error
    elif typer.launch(str(path), locate=path.suffix.lower() not in _FOR_THEIR_PROGRAM):
        raise InputError(f"Nothing here opens {path}.", "Set $EDITOR, or open it yourself.")


def _browse(url: str) -> None:
    if not webbrowser.open(url):
        raise InputError("No browser was found.", f"The link is {url}")
