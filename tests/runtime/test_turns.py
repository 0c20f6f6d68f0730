import threading

import pytest

from studybot import StudybotError
from studybot.runtime import turns
from studybot.runtime.turns import model_turn
from tests.programs import eventually


def test_turns_come_in_order_even_to_a_thread_that_asks_again_at_once():
    order, threads = [], []
    with model_turn(), model_turn():
        for number in range(3):
            threads.append(threading.Thread(target=model_turn()(order.append), args=(number,)))
            threads[-1].start()
            eventually(lambda: len(turns._line) == len(threads) + 1)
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
