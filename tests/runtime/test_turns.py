import subprocess
import sys
import threading

import pytest

from studybot import StudybotError
from studybot.runtime import turns
from studybot.runtime.turns import GaveWay, as_spare_work, give_way, model_turn, seconds_unwanted, urgently
from tests.programs import eventually


def test_turns_come_in_order_even_to_a_thread_that_asks_again_at_once():
    order, threads = [], []
    with model_turn(), model_turn():
        for number in range(3):
            threads.append(threading.Thread(target=model_turn()(order.append), args=(number,)))
            threads[-1].start()
            eventually(lambda: len(turns._line.threads) == len(threads) + 1)
        assert order == []
    with model_turn():
        assert order == [0, 1, 2]


def test_a_fault_is_explained_and_gives_the_turn_up():
    with pytest.raises(StudybotError, match="--device cpu"), model_turn():
        raise RuntimeError("MPS backend out of memory")
    other = threading.Thread(target=model_turn()(lambda: None), daemon=True)
    other.start()
    other.join(60)
    assert not other.is_alive()


def waiting_thread(work):
    before, thread = len(turns._line.threads), threading.Thread(target=work, daemon=True)
    thread.start()
    eventually(lambda: len(turns._line.threads) > before)
    return thread


def test_only_an_urgent_thread_is_let_into_anothers_turn():
    order = []
    with model_turn():
        usual = waiting_thread(lambda: model_turn()(order.append)("usual"))
        give_way()
        waiting_thread(urgently()(lambda: model_turn()(order.append)("urgent")))
        waiting_thread(urgently(2)(lambda: model_turn()(order.append)("more urgent")))
        assert order == []
        give_way()
        order.append("first")
    usual.join(60)
    assert order == ["more urgent", "urgent", "first", "usual"]


def test_spare_work_ends_as_soon_as_another_thread_wants_the_models():
    with as_spare_work(threading.Event()):
        with model_turn():
            give_way()
            assert seconds_unwanted() > 0
            other = waiting_thread(model_turn()(lambda: None))
            assert seconds_unwanted() == 0
            with pytest.raises(GaveWay):
                give_way()
        other.join(60)
        with pytest.raises(GaveWay), model_turn():
            pass
    assert turns._line.threads == []


@pytest.mark.skipif(sys.platform != "linux", reason="it is libgomp's habit")
def test_a_thread_keeps_no_helpers_after_its_turn():
    script = """
import os, time, torch
from studybot.runtime.turns import model_turn
torch.set_num_threads(2)
with model_turn():
    torch.ones(1 << 20).add_(1)
    during = len(os.listdir("/proc/self/task"))
deadline = time.monotonic() + 30
while len(os.listdir("/proc/self/task")) >= during:
    assert time.monotonic() < deadline
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
