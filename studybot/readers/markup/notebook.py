"""Jupyter notebooks (nbformat 3 and 4): Markdown, code and what the code printed."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from studybot.errors import UnreadableFileError
from studybot.readers.left_out import EMBEDDED, PICTURE, LeftOut
from studybot.readers.markup.markdown import read_markdown
from studybot.text.cleaning import clean_text
from studybot.types import Block, Document, Location

_OBJECT_REPR = re.compile(r"\[?<(?:Figure|Axes|\w+\.[\w.]+[ :>]|.* at 0x[0-9a-fA-F]+>)")
_PROGRESS_BAR = re.compile(r"\d%\||\[[=>.]{10,60}\]|━{10}|\dit \[\d")


def _join_lines(value: object) -> object:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "".join(value)
    return value


_Multiline = Annotated[str, BeforeValidator(_join_lines)]


class _Data(BaseModel):
    model_config = ConfigDict(extra="allow")

    plain: _Multiline = Field("", alias="text/plain")
    markdown: _Multiline = Field("", alias="text/markdown")
    latex: _Multiline = Field("", alias="text/latex")
    widget: object = Field(None, alias="application/vnd.jupyter.widget-view+json")


class _Output(BaseModel):
    output_type: str = ""
    text: _Multiline = ""
    data: _Data | None = None
    ename: str = ""
    evalue: str = ""


class _Cell(BaseModel):
    cell_type: str
    source: _Multiline = ""
    outputs: list[_Output] = []


class _Notebook(BaseModel):
    cells: list[_Cell]


def is_notebook(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    cells = value.get("cells")
    return "nbformat" in value or (
        isinstance(cells, list) and any(isinstance(cell, dict) and "cell_type" in cell for cell in cells)
    )


def read_notebook(value: object) -> Document:
    if isinstance(value, dict) and "worksheets" in value:
        value = _upgraded(value)
    blocks: list[Block] = []
    title = heading = None
    left_out = LeftOut()
    for number, cell in enumerate(_Notebook.model_validate(value).cells, 1):
        if cell.cell_type == "code":
            found = [Block(text=cell.source, kind="code"), *_output_blocks(cell.outputs)]
            left_out.update(filter(None, map(_unread_kind, cell.outputs)))
        else:
            document = read_markdown(clean_text(cell.source), left_out)
            found, title = document.blocks, title or document.title
        for block in found:
            heading = block.location.heading or heading
            blocks.append(block.model_copy(update={"location": Location(cell=number, heading=heading)}))
    return Document(blocks=blocks, title=title, warnings=left_out.warnings())


def _upgraded(notebook: dict[str, object]) -> object:
    from nbformat import v3, v4

    try:
        return v4.upgrade(v3.to_notebook_json(notebook), from_version=3)  # type: ignore[no-untyped-call]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UnreadableFileError(
            "The Jupyter notebook is damaged.", "Download or export it again."
        ) from error


def _output_blocks(outputs: list[_Output]) -> list[Block]:
    # One line, or one progress bar, may be spread over many stream outputs.
    runs: list[list[str]] = []
    previous_type = None
    for output in outputs:
        if not output.output_type == previous_type == "stream":
            runs.append([])
        runs[-1].append(_printed(output))
        previous_type = output.output_type
    return [Block(text=_as_last_shown("".join(run)), kind="lines") for run in runs]


def _unread_kind(output: _Output) -> str | None:
    forms = output.data.model_extra or {} if output.data else {}
    if any(form.startswith("image/") for form in forms):
        return PICTURE
    return EMBEDDED if forms and not _printed(output).strip() else None


def _printed(output: _Output) -> str:
    if output.ename:
        return f"{output.ename}: {output.evalue}"
    if output.data is None or output.data.widget is not None:
        return output.text
    # A formula's plain form may be drawn over several lines, and a table's LaTeX is no formula.
    formula = output.data.latex if output.data.latex.startswith("$") else ""
    lines = (output.data.markdown or formula or output.data.plain).split("\n")
    return "\n".join(line for line in lines if not _OBJECT_REPR.match(line.lstrip()))


def _as_last_shown(printed: str) -> str:
    """Keeps only the final state of a line that was redrawn, and of each run of progress bars."""
    lines: list[str] = []
    previous_label = None
    for drawn in printed.split("\n"):
        states = (clean_text(state) for state in reversed(drawn.split("\r")))
        line = next((state for state in states if state.strip()), "")
        if not line:
            continue
        bar = _PROGRESS_BAR.search(line)
        # Bars with different labels, such as one for each epoch, each hold a result.
        label = line[: bar.start()].rstrip("0123456789/ ") if bar else None
        if label is not None and label == previous_label:
            lines.pop()
        lines.append(line)
        previous_label = label
    return "\n".join(lines)
