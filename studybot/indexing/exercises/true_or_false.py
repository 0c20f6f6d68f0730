"""Finds the statements of true-or-false questions."""

import itertools
import re
from collections.abc import Iterator

from studybot.indexing.exercises.sheet import ANSWER, KEY, NUMBER, NUMBERED, TASK, Cut, Line, Sheet
from studybot.types import BlockKind

_EITHER = (
    r"(?:\b(?:(?i:true(?: ?\(T\))?(?: or |-or-| ?/ ?)false|fact or (?:fiction|myth)|myth or fact)"
    r"|T(?: ?/ ?| or )F\b))"
)
_BOX = r"(?:(?:\(?[AaBb12][.)]|[-•○◯☐☒□|]|\[[ x]\]) )"
_BOTH = rf"(?:{_BOX}{{0,3}}(?:True|TRUE|T)\.? {_BOX}{{0,3}}(?:False|FALSE|F)\b)"  # to be ticked
_VERDICT = r"(?:True|False|TRUE|FALSE)\b"
_OTHER_KINDS = r"(?i:and |or |multiple.choice|short.answer|matching|fill.in|essay)"  # as a syllabus has them
_MENTION = re.compile(rf"{_EITHER}|{_BOTH}|{_VERDICT}")
_OPENS = re.compile(
    rf"(?:^[-•_ ]*+(?:{NUMBER}|\(?[a-z][.)] )?|(?<=[.?!:,] )(?:{NUMBER})?)[(\[]?"
    rf"(?:{_EITHER}[)\]]?(?: ?[:?.,–—|-] (?!{_OTHER_KINDS})| (?=[A-Z\d]))|{_BOTH} (?:\| )?(?=[A-Z\d]))"
)
_CLOSES = re.compile(
    rf"(?:(?<=[.?!:|–—_-]) (?=[TF(\[☐○aA])| (?=[(\[]|T ?/ ?F|T F)|, (?=true or false\?))"
    rf"[(\[]?(?:{_EITHER}|{_BOTH})[)\]]?"
    rf"(?:\?|\.?(?=[ _]*$| {NUMBER}| \(?{KEY}))"
    rf"|(?<=\.) (?:[(\[]{_VERDICT}[)\]]|(?:[–—-] |{KEY} ){_VERDICT}|{_VERDICT}\.?$)"
)
_STATEMENT_END = re.compile(rf"(?<=[.?!]) (?=[(\[]?(?:{KEY}|{_VERDICT}[.,:!)])|{NUMBER})")
_SENTENCE_END = re.compile(r"(?<=[.?!]) ")
_ALONE = re.compile(rf"[-•(\[ ]*+(?:{_EITHER}|(?P<sure>{_BOTH}|{KEY} ?{_VERDICT}.*))[)\]?:. _]*")
_ABOUT_THE_EXERCISE = re.compile(
    r"\b(?:questions?|points?|marks?|statements|section|part|each|quiz|exercises?)\b", re.I
)
_INSTRUCTION = re.compile(
    r"(?:^|[.:)] |, )(?:mark|state|decide|indicate|circle|label|say|determine|answer|write|tick|tell"
    r"|identify|classify|are)\b"
    rf"[^.?!]{{0,120}}(?:{_EITHER}|\btrue\b[^.?!]{{1,60}}\bfalse\b)[^.?!:]{{0,80}}[.?!:]?",
    re.IGNORECASE,
)
_ITEM = re.compile(rf"[-•_ ]*+(?:(?P<number>{NUMBER})|(?P<letter>\(?(?:[a-zA-Z]|[ivx]{{2,4}})[.)] ))")
_FIRST_ITEM = re.compile(r"(?<=\S) (?=\(?[1a][.)] )")
_NEW_PART = re.compile(r"(?:Part|Section) \w{1,4}\b|.{0,12}(?i:multiple.choice|short.answer|fill in)")
_REPLY = re.compile(rf"{_BOX}{{0,3}}[(\[]?(?:{_VERDICT}|[TF]$)|[\W_]*$")
_LONGEST_STATEMENT, _MOST_WORDS = 400, 50  # characters, and words
_MOST_LINES_BETWEEN = 10  # two statements


def statement_cuts(sheet: Sheet) -> list[Cut]:
    cuts: list[Cut] = []
    listed_to = 0
    for number, line in enumerate(sheet.lines):
        instruction = _INSTRUCTION.search(line.text) if "false" in line.text.lower() else None
        if not (instruction or _MENTION.search(line.text)):
            continue
        opening = _FIRST_ITEM.split(line.text, 1)[0]  # a PDF may run a title into its first item
        if line.block.kind == "columns" and _heads_a_table(line):
            rows = itertools.takewhile(lambda row: row.block.kind == "row", sheet.after(number))
            cuts += (Cut(row.start, row.end) for row in rows if _is_a_statement(row.text))
        elif _marks_the_line_above(sheet, number):
            cuts.append(Cut(sheet.lines[number - 1].start, sheet.lines[number - 1].end))
        elif (instruction and line.block.kind != "speech") or _is_a_title(opening, line.block.kind):
            first = _FIRST_ITEM.search(line.text, instruction.start() + 1 if instruction else 0)
            cuts += [Cut(line.start + first.end(), line.end)] if first else []
            if line.start >= listed_to:
                is_plain = not instruction or re.search(
                    "statements|following|each|these|below", instruction[0]
                )
                cuts += (listed := [*_listed(line, sheet.after(number), bool(is_plain))])
                listed_to = listed[-1].end if listed else listed_to
        else:
            cuts += _within(line)
    return cuts


def _is_a_statement(text: str) -> bool:
    return len(re.findall(r"[^\W\d_]{2,}|[=<>]|\d+", _MENTION.sub("", text))) >= 3


def _heads_a_table(line: Line) -> bool:
    cells = {cell.strip(" ?").lower() for cell in line.text.split("|")}
    return {"true", "false"} <= cells or {"t", "f"} <= cells or re.search(_EITHER, line.text) is not None


def _is_a_title(text: str, kind: BlockKind) -> bool:
    if not re.search(_EITHER, text) or len(text.split()) > 14:
        return False
    rest = _ABOUT_THE_EXERCISE.sub("", re.sub(rf"{_EITHER}|\([^()]*\)|\d+|\b[IVX]+\b|\b[A-H]\b", "", text))
    return len(re.findall(r"\w+", rest)) <= (2 if kind == "heading" else 0)


def _marks_the_line_above(sheet: Sheet, number: int) -> bool:
    if number == 0:
        return False
    above, line, below = sheet.lines[number - 1], sheet.lines[number], next(sheet.after(number), None)
    alone = _ALONE.fullmatch(line.text) or (below and re.fullmatch(_BOTH, f"{line.text} {below.text}"))
    if not alone or above.words > _MOST_WORDS or above.text.endswith(":") or not _is_a_statement(above.text):
        return False
    if alone.re is not _ALONE or alone["sure"]:
        return True
    # "True or false?" may as well head the statements under it.
    is_last = below is None or below.block.kind == "heading" or ANSWER.match(below.text)
    is_under_an_item = NUMBERED.match(above.text) and not (below and re.match(r"\(?[1a][.)]", below.text))
    return line.block.kind != "heading" and bool(is_last or is_under_an_item)


def _listed(title: Line, lines: Iterator[Line], may_be_plain: bool) -> Iterator[Cut]:
    """The items under a title or an instruction. Unless it speaks of a list, they must have labels."""
    form, unlabelled, since_last = None, 0, 0
    for line in lines:
        if (since_last := since_last + 1) > _MOST_LINES_BETWEEN:
            return
        item = _ITEM.match(line.text)
        if line.block.kind == "heading" or line.block.is_note or _NEW_PART.match(line.text):
            return
        if ANSWER.match(line.text) or _REPLY.match(line.text) or line.block.kind == "columns":
            continue
        if item:
            form = form or item.lastgroup
            if item["number"] and (form != "number" or NUMBERED.match(title.text)):
                return
            if not TASK.match(line.text[item.end() :]):
                since_last = 0
                yield Cut(line.start, line.end)
            unlabelled = 0
        elif form:
            if (unlabelled := unlabelled + 1) > 2:
                return
        elif _INSTRUCTION.search(line.text) or TASK.match(line.text):
            continue
        elif not may_be_plain or line.words > _MOST_WORDS or not _is_a_statement(line.text):
            return
        else:
            since_last = 0
            yield Cut(line.start, line.end)


def _within(line: Line) -> Iterator[Cut]:
    """Statements that share their paragraph with the words that mark them."""
    text, closed, done = line.text, f"{line.text} 1. ", 0  # its end is a statement's end too
    ending = _SENTENCE_END if line.block.kind == "speech" else _STATEMENT_END
    marks = sorted((*_CLOSES.finditer(text), *_OPENS.finditer(text)), key=lambda mark: mark.start())
    for mark in (mark for mark in marks if mark.start() >= done):
        if mark.re is _OPENS:
            stop = ending.search(text, mark.end() + 1, mark.end() + _LONGEST_STATEMENT)
            start, end = (
                mark.start(),
                stop.start() if stop else min(len(text), mark.end() + _LONGEST_STATEMENT),
            )
            is_one = not re.match(r"\d+ ?(?:%|questions|points|marks)", text[mark.end() : end])
        else:
            start, end = max(done, mark.start() - _LONGEST_STATEMENT), mark.end()
            start = max((stop.end() for stop in ending.finditer(text, start, mark.start())), default=start)
            is_one = not re.search(
                r"\b(?:questions|exams?|quizzes)\b[^.]*$", text[start : mark.start()], re.I
            )
            # "…as we saw. True or false? Bats are blind."
            if mark[0].endswith("?") and (stop := ending.search(closed, end + 2, end + _LONGEST_STATEMENT)):
                follows = not re.match(rf" [(\[]?(?:{KEY}|{_VERDICT}|{NUMBER})", text[end : end + 40])
                end = min(stop.start(), len(text)) if follows else end
        if is_one and _is_a_statement(text[start:end]):
            done = end
            yield Cut(line.start + start, line.start + end)
