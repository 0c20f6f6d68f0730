from types import SimpleNamespace

import pytest

from studybot.api.fair_line import FairLine, Ticket


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


def joined(line, visitors, kind="answer", turns=1):
    tickets = [Ticket(visitor, kind, turns) for visitor in visitors]
    for ticket in tickets:
        line.join(ticket)
    return tickets


def begin(line):
    line.begin(ticket := line.next_up())
    return ticket


def served(line):
    order = ""
    while line.next_up():
        order += (ticket := begin(line)).visitor
        line.end_turn(ticket, was_whole=True)
    return order


def test_visitors_take_turns_in_the_order_that_they_were_told():
    line = FairLine(1, 10)
    joined(line, "aaaabcc")
    assert "".join(ticket.visitor for ticket in line.places()) == "abcacaa" == served(line)


def test_one_who_comes_during_anothers_turn_is_next():
    line = FairLine(1, 10)
    joined(line, "aaa")
    first, (late,) = begin(line), joined(line, "b")
    assert line.places()[late].number == 1
    line.end_turn(first, was_whole=True)
    assert served(line) == "baa"


@pytest.mark.parametrize(("workers", "is_trusted", "most"), [(2, True, 1), (8, True, 7), (8, False, 2)])
def test_a_worker_is_kept_for_someone_else(workers, is_trusted, most):
    line = FairLine(workers, 10)
    for _ in range(9):
        line.join(Ticket("a", "answer", 1, is_trusted))
    for _ in range(most):
        begin(line)
    assert line.next_up() is None
    assert joined(line, "b") == [line.next_up()]


def test_a_quiz_waits_again_for_each_question():
    line = FairLine(1, 10)
    joined(line, "q", turns=3)
    *_, last = joined(line, "aab")
    assert (line.places()[last], served(line)) == ((3, 20), "qabqaq")


def test_the_wait_follows_what_turns_have_taken_and_two_together_count_half_each(clock):
    line = FairLine(2, 10, lambda: clock.now)
    for _ in range(2):
        joined(line, "ab")
        both = begin(line), begin(line)
        clock.now += 6
        for ticket in both:
            line.end_turn(ticket, was_whole=True)
    joined(line, "a")
    line.end_turn(begin(line), was_whole=False)
    *_, last = *joined(line, "abc"), *joined(line, "d", "mark"), *joined(line, "e")
    begin(line)
    clock.now += 1
    assert line.places()[last] == (4, 2 + 3 + 3 + 10)
