"""Finds the options of multiple-choice questions.

They look like a list of facts, or the parts of a longer question, so each needs a sign that it is a choice.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from studybot.indexing.exercises.sheet import ANSWER, KEY, NUMBER, NUMBERED, TASK, Cut, Line, Sheet

_LABEL = re.compile(
    r"(?<!\S)\*?(?:(?P<open>[(\[]?)(?P<letter>[A-Ha-h])(?P<close>\.\)|[.):\]]| \|)|[☐☒☑□◯]|\[[ xX]\])(?!\S)"
)
_NEXT_PART = re.compile(rf" (?:[(\[]?{KEY}|(?<=[^\d\s] ){NUMBER}(?=[A-Z]))")  # within an option's paragraph
_ASKS_FOR_A_CHOICE = re.compile(
    r"(?i:\bwhich (?:\w+ )?of (?:the following|these|the \w+ below|the (?:statements|options))\b"
    r"|all that apply|\bwhich (?:statement|option)s?\b|\bbest (?:describes|explains|defines)\b"
    r"|\b(?:choose|select|circle|pick|tick|mark) (?:the |all )?(?:one )?(?:best|correct|right|true|false) "
    r"(?:answer|option|statement|response|choice))|\bEXCEPT\b"
)
# Options with nothing to part them, as when a PDF's short lines are taken for one paragraph.
_RUN_TOGETHER = re.compile(
    rf"(?i:which of the following)[^?]{{1,200}}\? (?!{KEY})(?P<any>.{{1,500}}?)(?= {KEY}| {NUMBER}[A-Z]|$)"
    rf"|\? (?P<answered>[^.?!]{{1,200}})(?= (?:Correct a|A)nswer:)"
)
_NAMES_STATEMENTS = re.compile(r"\bI{1,3} (?:only|and I[IV])|\bonly I{1,3}\b", re.IGNORECASE)
_FIRST_STATEMENT = re.compile(r"(?<!\S)\(?[Ii][.)] ")
_ONLY_AN_OPTION = re.compile(
    r"\b(?:all|none|both|neither) of (?:the above|these)\W*$|\bboth \(?[a-d]\)? and \(?[b-e]\b", re.I
)
_QUIZ_HEADING = re.compile(
    r"\b(?:quiz|clicker|poll|multiple.choice|mcqs?|(?:review|practice|exam|sample) questions?|question \d+"
    r"|(?:check|test) your(?:self| \w+)|(?:concept|knowledge|quick) check|self.test)"
    r"(?: questions?)?(?: ?\d+)? ?(?:$|[:(–—?!-])",
    re.IGNORECASE,
)
_QUIZ_NAME = re.compile(r"(?<![a-z])(?:quiz|exam|midterm|mcqs?|test.?bank)(?![a-z])", re.IGNORECASE)
_QUESTION_END = re.compile(r"\?(?: ?[(\[][^()\[\]]{1,40}[)\]])?$")
_LEADS_ON = re.compile(r"(?::|\?[^?]{0,45}|(?:Which|Choose|Select|Circle|Pick|Tick|Mark) [^.?]{1,200}\.?)$")
_ASKS_FOR_A_LIST = re.compile(
    r"\b(?:what|which|who) (?:are|were)\b|\b(?:do|can|will|should|am) I\b", re.IGNORECASE
)
_UNFINISHED = re.compile(r"\b(?:is|was|the|an?|called|known as|because)(?: ?(?::|…|\.\.\.))?$")
_NEGATIVE = re.compile(
    r"\b(?:not|false|incorrect|untrue|wrong|except|least|never|cannot|myth)\b|n[’']t\b", re.IGNORECASE
)
_MARKED_RIGHT = re.compile(
    r"^(?:[-•] )?(?:[☒☑]|\[[xX]\]|\*\(?\w[.)])|[✓✔✅]|[(\[](?i:correct)(?: answer)?[)\]]"
)
# "Answer: B", or the letter alone on a line, but not "Answer: A cell divides".
_KEYED = re.compile(
    rf"\s[-•(\[ ]*+(?:{KEY} ?\(?|(?P<bare>)(?=[A-H]$))(?P<letter>[A-Ha-h])(?=[.):,\]]|$| [(–—-])",
    re.MULTILINE,
)
_LONGEST_OPTION, _LONGEST_STEM = 500, 600  # characters
_MOST_OPTIONS, _MOST_WORDS = 10, 40  # of those with no labels


@dataclass
class _Question:
    stem: str
    heading: str
    options: list[tuple[int, int]]
    texts: list[str]
    letters: str = ""  # one for each option, if they have them
    has_boxes: bool = False

    @property
    def names_statements(self) -> bool:
        """Those above it, as in "I and III only"."""
        return any(map(_NAMES_STATEMENTS.search, self.texts))

    @property
    def is_numbered(self) -> bool:
        return NUMBERED.match(f"{self.stem} ") is not None


def option_cuts(sheet: Sheet, name: str) -> list[Cut]:
    """`name` is the file's, with its title."""
    listed = [question for question in _labelled(sheet) if not _are_tasks(question)]
    are_sure = [_is_a_choice(question, sheet) for question in listed]
    # A numbered question that gives no sign of its own goes by its file's name, or by those around it.
    may_be = [question.is_numbered and len(question.letters) > 2 for question in listed]
    if _QUIZ_NAME.search(name):
        are_sure = [*map(max, are_sure, may_be)]
    for order in (range(len(listed)), range(len(listed))[::-1]):
        for before, at in itertools.pairwise(order):
            are_sure[at] |= may_be[at] and are_sure[before] and listed[before].letters == listed[at].letters
    found = [*itertools.compress(listed, are_sure)]
    cuts = [_cut(question, sheet) for question in found]
    taken = {sheet.number_at(cut.start) for cut in cuts}
    others = (_cut(question, sheet) for question in _unlabelled(sheet))
    return cuts + [cut for cut in others if sheet.number_at(cut.start) not in taken]


def _labelled(sheet: Sheet) -> Iterator[_Question]:
    """Options that open with a letter or a box, on lines of their own or run together."""
    labels: list[re.Match[str]] = []
    for line in sheet.lines:
        is_the_answer = ANSWER.match(line.text) and not line.text.startswith(
            "Explanation"
        )  # each may have one
        if labels and (NUMBERED.match(line.text) or is_the_answer):
            yield from _question(labels, sheet)
            labels = []
        for label in _LABEL.finditer(sheet.text, line.start, line.end) if line.block.kind != "code" else ():
            if labels and _form(label) == _form(labels[0]):
                is_near = label.start() - labels[-1].end() < _LONGEST_OPTION and not _is_parted(
                    labels[-1], label, sheet
                )
                if is_near and (
                    label["letter"] is None or all(one["letter"] != label["letter"] for one in labels)
                ):
                    labels.append(label)
                    continue
            if (label["letter"] or "a") in "aA" and not (labels and _is_within(labels, label, sheet)):
                yield from _question(labels, sheet)
                labels = [label]
    yield from _question(labels, sheet)


def _form(label: re.Match[str]) -> tuple[object, ...]:
    return label["open"], label["close"], (label["letter"] or "").isupper()


def _is_within(labels: list[re.Match[str]], later: re.Match[str], sheet: Sheet) -> bool:
    """Whether it is only a letter in the last option's text, as in "Vitamin A. "."""
    between = sheet.text[labels[-1].end() : later.start()][:_LONGEST_OPTION]
    is_close = len(between) < 100 and not re.search(r"[\n?:]", between) and _form(later) == _form(labels[0])
    return is_close and not _is_parted(labels[-1], later, sheet)


def _is_parted(label: re.Match[str], later: re.Match[str], sheet: Sheet) -> bool:
    between = sheet.text[label.end() : min(later.start(), label.end() + _LONGEST_OPTION)].rstrip()
    has_question = "\n" in between and between.endswith(("?", ":"))
    return has_question or between.count("\n") > 6 or _NEXT_PART.search(f"{between} ") is not None


def _question(labels: list[re.Match[str]], sheet: Sheet) -> Iterator[_Question]:
    letters = "".join(label["letter"] or "" for label in labels)
    if len(labels) < 2 or (letters and "b" not in letters.lower()):
        return
    number, last = sheet.number_at(labels[0].start()), sheet.lines[sheet.number_at(labels[-1].start())]
    end = min(last.end, labels[-1].end() + _LONGEST_OPTION)
    following = _NEXT_PART.search(sheet.text, labels[-1].end(), end)
    starts = [label.start() for label in labels]
    options = [*itertools.pairwise([*starts, following.start() if following else end])]
    own = sheet.lines[number]
    stem = sheet.text[max(own.start, starts[0] - _LONGEST_STEM) : starts[0]].strip(" -•○◦|")
    if len(numbers := [*re.finditer(rf"(?<!\S){NUMBER}(?=[A-Z])", stem)]) > 0:
        stem = stem[numbers[-1].start() :]
    earlier = (line.text[-_LONGEST_STEM:] for line in reversed(sheet.lines[max(number - 3, 0) : number]))
    texts = [
        sheet.text[label.end() : end].strip(" \n-•|") for label, (_, end) in zip(labels, options, strict=True)
    ]
    stem = stem or next((text for text in earlier if text.strip()), "")
    yield _Question(stem, own.block.location.heading or "", options, texts, letters, not letters)


def _unlabelled(sheet: Sheet) -> Iterator[_Question]:
    """Options that are bullets, numbers or bare lines."""
    for number, line in enumerate(sheet.lines):
        for run in _RUN_TOGETHER.finditer(line.text) if line.block.kind == "prose" else ():
            start, end = run.span(run.lastgroup or 0)
            stem = line.text[max(start - _LONGEST_STEM, 0) : start]
            yield _Question(stem, "", [(line.start + start, line.start + end)], [])
        stem = line.text[-_LONGEST_STEM:]
        asks = bool(_ASKS_FOR_A_CHOICE.search(stem[-250:]) and _LEADS_ON.search(stem))
        if line.block.kind == "speech" or not (asks or stem.endswith(("?", ":"))):
            continue
        lines = [*_listed_under(line, sheet.after(number))]
        options, texts = [(one.start, one.end) for one in lines], [one.text for one in lines]
        question = _Question(stem, line.block.location.heading or "", options, texts)
        if len(lines) < 3 - asks or _are_tasks(question):
            continue
        is_quizzed = (
            _QUIZ_HEADING.search(question.heading)
            and stem.endswith("?")
            and not _ASKS_FOR_A_LIST.search(stem)
        )
        if asks or is_quizzed or _shows_a_choice(question, sheet):
            yield question


def _listed_under(stem: Line, lines: Iterator[Line]) -> Iterator[Line]:
    first: Line | None = None
    for line in itertools.islice((line for line in lines if line.block.kind != "code"), _MOST_OPTIONS):
        first = first or line
        is_next_question = line.text.endswith(("?", ":")) or _ASKS_FOR_A_CHOICE.search(line.text)
        is_renumbered = NUMBERED.match(line.text) and not NUMBERED.match(first.text)
        is_prose = line.words > min(_MOST_WORDS, 4 * first.words + 10)
        is_apart = line.block.kind == "heading" or line.block.is_note != stem.block.is_note
        if is_next_question or is_renumbered or is_prose or is_apart or ANSWER.match(line.text):
            return
        yield line


def _are_tasks(question: _Question) -> bool:
    tasks = sum(TASK.match(text) is not None for text in question.texts)
    return tasks > len(question.texts) / 2 and not _ASKS_FOR_A_CHOICE.search(question.stem)


def _shows_a_choice(question: _Question, sheet: Sheet) -> bool:
    """By its options, or by an answer under them."""
    end = question.options[-1][1]
    is_marked = (
        question.stem.endswith("?") and sum(bool(_MARKED_RIGHT.search(text)) for text in question.texts) == 1
    )
    is_answered = re.match(rf"\s[-•(\[ ]*+{KEY}", sheet.text[end : end + 40]) and not question.stem.endswith(
        ":"
    )
    return bool(
        is_marked
        or is_answered
        or _KEYED.match(sheet.text, end)
        or any(map(_ONLY_AN_OPTION.search, question.texts))
    )


def _is_a_choice(question: _Question, sheet: Sheet) -> bool:
    stem, count = question.stem, len(question.options)
    if _ASKS_FOR_A_CHOICE.search(stem) or _shows_a_choice(question, sheet) or question.names_statements:
        return True
    is_set_as_a_quiz = question.is_numbered or (count > 3 and question.letters.isupper())
    if _QUESTION_END.search(stem):
        return (
            is_set_as_a_quiz
            or bool(_QUIZ_HEADING.search(question.heading))
            or not _ASKS_FOR_A_LIST.search(stem)
        )
    if question.has_boxes or count < 3:
        return False
    if "___" in stem:
        return True
    return bool(
        _QUIZ_HEADING.search(question.heading)
        or (_UNFINISHED.search(stem) and (is_set_as_a_quiz or count > 3))
    )


def _cut(question: _Question, sheet: Sheet) -> Cut:
    start, end = question.options[0][0], question.options[-1][1]
    if question.names_statements:
        above = _FIRST_STATEMENT.finditer(sheet.text, max(start - 3 * _LONGEST_OPTION, 0), start)
        return Cut(max((first.start() for first in above), default=start), end)
    keyed = _KEYED.match(sheet.text, end)
    if _NEGATIVE.search(question.stem):  # its right option is the false one, which the answer may repeat
        answer = re.match(rf"\s[-•(\[ ]*+{KEY}[^\n]*", sheet.text[end : end + _LONGEST_OPTION])
        return Cut(start, end + (answer.end() if answer else 0))
    key = keyed["letter"].lower() if keyed else None
    right = (
        (first, last)
        for (first, last), letter in itertools.zip_longest(question.options, question.letters.lower())
        if (letter == key if key else _MARKED_RIGHT.search(sheet.text[first:last]))
    )
    return Cut(
        start, keyed.end() if keyed and keyed["bare"] is not None else end, question.stem, tuple(right)
    )
