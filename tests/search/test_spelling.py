import pytest

from studybot import Assistant
from studybot.text.slips import slips_between

NOTES = """Positional encoding was proposed by Schneider. The physical layer uses glutamate and an LTM.
Each sublayer calls `normalise_rows`. Ethanol clouds memories, and the work is done by a softmax.
Endocytosis is endergonic, and hyperkalemia slows it.

```c
strncpy(to, from, 3);
```"""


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
        "Is exocytosis exergonic in hypokalemia?",
        "strcpy, or `do a sofmax here`",
        "doesnt memorise sublayers",
        "`sofmax` sofmax_rows",
    ):
        assert searcher.spelt(typed) == typed


def test_a_word_that_opens_a_speakers_turn_brings_no_capital(course):
    assistant = Assistant()
    assistant.index(course({"a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Dredging is slow.\n"}))
    assert assistant.search("dredgng")[0].taken_as == "dredging"


def test_it_follows_the_index_and_search_uses_it(searcher, course):
    assert searcher.spelt("sofmax brakish") == "softmax brakish"
    assistant = Assistant()
    assistant.index(course({"notes.md": "Bees dance.", "sea.md": "Brackish water is salty."}))
    assert searcher.spelt("sofmax brakish") == "sofmax brackish"
    rightly_spelt = assistant.search("brackish")[0]
    assert assistant.search("brakish")[0] == rightly_spelt.model_copy(update={"taken_as": "brackish"})


TERMS = """exocytosis/endocytosis hypokalemia/hyperkalemia exergonic/endergonic microphage/macrophage
    intramolecular/intermolecular ethanal/ethanol porin/purine softmin/softmax arcsin/arcsinh tuple/topple
    mutex/mutes abiotic/biotic efferent/afferent pentyne/pentene hyponatremia/hypernatremia glucase/glucose
    macroeconomy/microeconomy kinetin/kinesin upregulated/unregulated chlorite/chloride"""
SLIPS = """akoostic/acoustic encodeing/encoding meening/meaning hindsite/hindsight byass/bias arrousel/arousal
    theery/theory retreival/retrieval endocytsois/endocytosis hyperkalmia/hyperkalemia seperate/separate
    hipocampus/hippocampus atention/attention mitocondria/mitochondria gradiant/gradient"""


@pytest.mark.parametrize("pair", [*TERMS.split(), *SLIPS.split()])
def test_a_slip_is_told_from_a_term_of_its_own(pair):
    assert (slips_between(*pair.split("/")) is not None) == (pair in SLIPS)
