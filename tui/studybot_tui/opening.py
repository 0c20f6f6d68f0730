"""Opens a source outside the app, as near to the cited place as its viewer allows."""

import os
import shlex
import shutil
import subprocess
import sys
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
    path = folder / source
    if not path.is_file():
        raise InputError(f"{path} is no longer there.", "Index the course again.")
    if path.suffix.lower() in _FOR_THE_BROWSER:
        _browse(link_to(path.as_uri(), location) or "")
    elif location.line and (editor := _editor_command()):
        at_line = [f"+{location.line}"] if Path(editor[0]).stem in _TAKE_A_LINE else []
        try:
            with app.suspend():
                subprocess.run([*editor, *at_line, path], check=False)
        except (OSError, SuspendNotSupported) as error:
            raise InputError(f"Can't start {editor[0]} ({error}).", "Check $VISUAL and $EDITOR.") from error
    elif not _launch(path):
        raise InputError(f"Nothing here opens {path}.", "Set $EDITOR, or open it yourself.")


def _editor_command() -> list[str]:
    stated = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip()
    if shutil.which(stated):  # a path with spaces in it, which Windows users seldom quote
        return [stated]
    words = shlex.shlex(stated, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # where a backslash parts folders, and an apostrophe is part of a name
        words.escape, words.quotes = "", '"'
    try:
        return list(words)
    except ValueError as error:
        raise InputError(
            f"Can't read the editor's command ({error}).", "Check $VISUAL and $EDITOR."
        ) from error


def _launch(path: Path) -> bool:
    is_safe_to_open = path.suffix.lower() in _FOR_THEIR_PROGRAM
    if sys.platform == "win32":
        # typer runs `start`, which exists only inside a shell, and Explorer's exit code means nothing.
        try:
            os.startfile(path if is_safe_to_open else path.parent)
        except OSError:
            return False
        return True
    return not typer.launch(str(path), locate=not is_safe_to_open)


def _browse(url: str) -> None:
    if not webbrowser.open(url):
        raise InputError("No browser was found.", f"The link is {url}")
