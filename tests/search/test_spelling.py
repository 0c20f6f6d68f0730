import pytest

from studybot import Assistant

NOTES = """Positional encoding was proposed by Schneider. The physical layer uses glutamate and an LTM.
Each sublayer calls `normalise_rows`. Ethanol clouds memories, and the work is done by a softmax."""


@pytest.fixture
def searcher(course):
    assistant = Assistant()
    assistant.index(course({"notes.md": NOTES}))
    return assistant._searcher


def test_misspelt_words_become_the_courses_own(searcher):
    assert searcher.spelt("Postional encodng, by shneider?") == "Positional encoding, by Schneider?"
    assert searcher.spelt("fizical sofmax") == "physical softmax"


def test_real_words_names_and_code_are_left_alone(searcher):
    for typed in (
        "position of methanol and glutamine",
        "LSTM SoftMix",
        "doesnt memorise sublayers",
        "`sofmax` sofmax_rows",
    ):
        assert searcher.spelt(typed) == typed


def test_it_follows_the_index_and_search_uses_it(searcher, course):
    assert searcher.spelt("sofmax brakish") == "softmax brakish"
    assistant = Assistant()
    assistant.index(course({"notes.md": "Bees dance.", "sea.md": "Brackish water is salty."}))
    assert searcher.spelt("sofmax brakish") == "sofmax brackish"
    assert assistant.search("brakish")[0] == assistant.search("brackish")[0]
