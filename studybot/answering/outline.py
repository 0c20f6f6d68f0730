"""The lines that an explanation goes through after its opening, in the order in which they were read."""

import math
from itertools import groupby, takewhile

from studybot.answering.alignment import QUOTE_WORDS, Quote
from studybot.answering.checking import is_an_exercise
from studybot.answering.citing import CitedAnswer
from studybot.answering.selection import SentenceScores, says_the_same, sentences_of
from studybot.answering.task import Task
from studybot.text.words import holds_phrase
from studybot.types import Hit, Passage

_GAP = 6.0  # the picker's logits below the best line, beyond which a line is on something else
_LOST_A_LINE = 0.3  # logits. The picker looks for one answer, but what follows a good line goes on explaining
_LINES_OF_A_LEAD_UP, _MOST_ASIDES = 4, 2
_MARKERS_SHARE, _LEAST_WORDS = 0.08, 4  # of an answer's words, and of a line that is more than a label


def outline(task: Task, hits: list[Hit], score: SentenceScores, answer: CitedAnswer) -> list[Quote]:
    """Runs of sentences that the answer hasn't said, and has room for."""
    passages = [hit.passage for hit in hits]
    chosen, room = list[Quote](), answer.room * (1 - _MARKERS_SHARE)
    for line in _best_first(task, passages, score):
        new = [one for one in _with_what_it_needs(line) if one not in chosen and not answer.has_told(one)]
        words = sum(len(one.text.split()) for one in new)
        if line in new and words <= room and not any(says_the_same(line, one) for one in chosen):
            chosen, room = chosen + new, room - words
    return _joined(sorted(chosen, key=lambda line: (passages.index(line.passage), line.start)))


def _best_first(task: Task, passages: list[Passage], score: SentenceScores) -> list[Quote]:
    """Each source's best line, all under the topic's own heading, the section's others, and last the rest."""
    main, others, carried = list[tuple[float, Quote]](), list[tuple[float, Quote]](), -math.inf
    for at, (passage, scores) in enumerate(zip(passages, score(task.question, passages), strict=True)):
        is_main = at < task.main_passages
        carried = carried if is_main else -math.inf
        for line in filter(_can_explain, sentences_of(passage, task.highlights)):
            carried = max(scores[line.start], carried - _LOST_A_LINE)
            (main if is_main else others).append((carried, line))
    best = max((worth for worth, _ in main + others), default=0)

    def within(gap: float, worths: list[tuple[float, Quote]]) -> list[Quote]:
        return [line for worth, line in sorted(worths, key=lambda pair: -pair[0]) if worth >= best - gap]

    good = within(_GAP, main + others)
    firsts = {line.passage.source: line for line in reversed(good)}
    headings = ((line, line.sentences[0].location.heading or "") for _, line in main)
    headed = [line for line, heading in headings if holds_phrase(heading, task.subject)]
    leading = [line for line in good if firsts[line.passage.source] is line]
    return [
        *leading,
        *headed,
        *within(math.inf if headed else _GAP, main),
        *within(_GAP, others)[:_MOST_ASIDES],
    ]


def _can_explain(line: Quote) -> bool:
    """Code and a program's output explain nothing, unless a sentence announces them."""
    sentence = line.sentences[0]
    if sentence.text.endswith(":") and line.end == len(line.passage.sentences):
        return False
    is_whole = len(sentence.text.split()) >= _LEAST_WORDS or sentence.text.endswith(":")
    return sentence.kind in ("prose", "speech", "row") and is_whole and not is_an_exercise(sentence)


def _with_what_it_needs(line: Quote) -> list[Quote]:
    """The sentence that its "it" stands for, and the formula, code or item that its colon announces."""
    if line.sentences[0].kind == "speech":  # it leans on what was just said more than it shows
        lead_up = Quote(line.passage, max(0, line.start - _LINES_OF_A_LEAD_UP), line.end).each_sentence()
        return [*takewhile(lambda one: _sort(one) == _sort(line), reversed(lead_up))]
    after = Quote(line.passage, line.end, len(line.passage.sentences)).each_sentence()
    _, run = next(groupby(after, lambda one: one.sentences[0].kind), ("", iter(after)))
    announced = list(run) if line.text.endswith(":") else []
    is_block = bool(announced) and announced[0].sentences[0].kind in ("code", "lines")
    leant_on = [one for one in line.with_referent().each_sentence() if one.sentences[0].kind != "heading"]
    return [*leant_on, *(announced if is_block else announced[:1])]


def _joined(lines: list[Quote]) -> list[Quote]:
    runs: list[Quote] = []
    for line in lines:
        last = runs[-1] if runs and runs[-1].passage is line.passage and runs[-1].end == line.start else None
        joined = Quote(line.passage, last.start, line.end) if last else line
        if last and len(joined.text.split()) <= QUOTE_WORDS and _sort(last) == _sort(line):
            runs[-1] = joined
        else:
            runs.append(line)
    return runs


def _sort(quote: Quote) -> object:
    return quote.sentences[-1].kind, quote.sentences[-1].location.speaker
