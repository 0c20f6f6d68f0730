"""Programs and saved terminal sessions, whose every sign and line break counts."""

import fnmatch
import re
from functools import cache
from pathlib import PurePath

from studybot.types import Block, BlockKind, Document, Location

# Pygments also colours prose, and data that has a reader of its own. "*.1" and the like are manual pages.
_NOT_PROGRAMS = re.compile(
    r"Text (?:only|output)|Markdown|reStructuredText|Org Mode|Typst|TeX|HTML|JSON.*|Groff|IRC logs|Todotxt"
)
_STRETCH = re.compile(r"^[ \t]*+\S.*+(?:\n[ \t]*+\S.*+)*+", re.MULTILINE)


def is_source_code(text: str, name: str) -> bool:
    own_name = PurePath(name).name
    # A capital counts in some names, as in "Makefile" and "model.R".
    return text.startswith("#!/") or any(map(_program_names().match, (own_name, own_name.lower())))


def read_as_written(text: str, kind: BlockKind) -> Document:
    """A block for each stretch between blank lines."""
    blocks, line, counted = [], 1, 0
    for stretch in _STRETCH.finditer(text):
        line, counted = line + text.count("\n", counted, stretch.start()), stretch.start()
        blocks.append(Block(text=stretch[0], kind=kind, location=Location(line=line)))
    return Document(blocks=blocks)


@cache
def _program_names() -> re.Pattern[str]:
    from pygments.lexers import get_all_lexers

    programs, others = set[str](), set[str]()
    for language, _, patterns, _ in get_all_lexers(plugins=False):
        (others if _NOT_PROGRAMS.fullmatch(language) else programs).update(patterns)
    # A pattern that is open at its end, such as "Makefile.*", would take notes on the subject too.
    return re.compile("|".join(fnmatch.translate(one) for one in sorted(programs - others) if one[-1] != "*"))
