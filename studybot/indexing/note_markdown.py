"""Between what a teacher types and Markdown that reads as just that. Only code and formulas are markup."""

import html
import itertools
import re
import string
from collections.abc import Iterator

from studybot.readers.markup.markdown import read_markdown
from studybot.text.spans import code_block, masked, tidy

_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}
_FENCED = re.compile(r"^(`{3,}+)([\w+#-]*)\n((?:(?!^[ \t]*\1).)+)\n\1$", re.MULTILINE | re.DOTALL)
_UNFENCED = "as-typed"  # the language of a fence that we put round the teacher's lines
# Indentation, columns, or a string that holds several spaces.
_SPACING_COUNTS = re.compile(r"""^ {2}|\t|\S {3}|(?<!\w)(["'])[^"'\n]*  [^"'\n]*\1""", re.MULTILINE)
# A fence or a comment that opens here would swallow the lines after it.
_OPENS = re.compile(r"```|~~~|<[!a-zA-Z]|%%|\{[%{:]|^\$\$(?!.*\$\$)")


def as_markdown(question: str, answer: str) -> str:
    paragraphs = [_literal(question, "# ")]
    for part in _parts(answer):
        paragraphs += _paragraphs(part) if isinstance(part, str) else [part[0]]
    return "\n\n".join(paragraphs) + "\n"


def as_typed(markdown: str) -> tuple[str, str]:
    """The question, which is empty if there is no heading, and the answer."""
    heading = re.match(r"\s*# (.*)", markdown)
    lines = []
    for part in _parts(markdown[heading.end() if heading else 0 :]):
        if isinstance(part, str):
            lines += [tidy(html.unescape(line)) for line in part.split("\n") if line.strip()]
        else:
            lines.append(f"\n{part[3]}\n" if part[2] == _UNFENCED else part[0])
    return tidy(html.unescape(heading[1])) if heading else "", "\n".join(lines).strip("\n")


def _parts(text: str) -> Iterator[str | re.Match[str]]:
    """Running text and fenced code, in turn."""
    text, done = "\n".join(line.rstrip() for line in text.split("\n")), 0
    for fenced in _FENCED.finditer(text):
        yield from (text[done : fenced.start()], fenced)
        done = fenced.end()
    yield text[done:]


def _paragraphs(text: str) -> Iterator[str]:
    """One for each line, but a fence round what would otherwise lose its spacing."""
    typed = filter(None, re.split(r"\n{2,}", text.strip("\n")))
    for is_code, run in itertools.groupby(typed, lambda one: bool(_SPACING_COUNTS.search(masked(one)))):
        if is_code:
            yield code_block("\n\n".join(run)).replace("\n", f"{_UNFENCED}\n", 1)
        else:
            yield from (_literal(tidy(line)) for line in "\n".join(run).split("\n"))


def _literal(text: str, opening: str = "") -> str:
    """As it was typed, unless Markdown would read some of it as markup. Entities mean only themselves."""
    is_plain = not _OPENS.search(text) and html.unescape(text) == text
    if is_plain and [tidy(block.text) for block in read_markdown(f"{opening}{text}\n").blocks] == [text]:
        return opening + text
    return opening + text.translate(_AS_ENTITIES)
