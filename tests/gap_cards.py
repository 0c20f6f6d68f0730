"""Fills a deck as the small decoder's quiz would, without loading it."""

from studybot.revision.clozes import ClozeMaker


def with_gap_cards(saved_work):
    saved_work.refresh_cards()
    for cloze in ClozeMaker(saved_work._passages()).best():
        saved_work.deck.add(cloze.as_question())
    saved_work.refresh_cards()
    return saved_work
