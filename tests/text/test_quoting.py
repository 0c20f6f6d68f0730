import pytest

from studybot.answering.alignment import Quote
from studybot.answering.citing import MARKER, CitedAnswer
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes

RIGHT = "def total(xs):\n    t = [0]\n    for x in xs:\n        t[0] += x\n\n    return t"
BUGGY = RIGHT.replace("\n    return", "\n        return")


def whole(note):
    (passage,) = chunk(read_bytes(note.encode(), "a.md"), "a.md")
    return Quote(passage, 0, len(passage.sentences))


def fenced(code):
    return f"```\n{code}\n```"


def shown(answer):
    return answer.finish().answer.replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("It lies in [0, 1].", "It lies in [0, 1] [1]."),
        ("Set sizes = [64, 32, 10]", "Set sizes = [64, 32, 10] [1]."),
        ('Match "[0-9]+" first.', 'Match "[0-9]+" first [1].'),
        ("Run git add .", "Run git add . [1]"),
        ("Go up with cd ..", "Go up with cd .. [1]"),
        ("End the line with ;", "End the line with ; [1]"),
        ("Write for i in range(3):", "Write for i in range(3): [1]"),
        ('Call `print("a   b")`.', 'Call `print("a   b")` [1].'),
    ],
)
def test_a_marker_takes_nothing_from_its_sentence(sentence, expected):
    answer = CitedAnswer()
    assert answer.add(sentence, [whole("Some note.")]).text == expected


def test_a_notes_own_number_in_brackets_is_kept_and_is_no_marker():
    answer = CitedAnswer()
    answer.add_verbatim(whole("Lee set x = [7] there [1]. [2] agrees."))
    answer.add("[3] does too.", [whole("Another.")])
    assert MARKER.findall(answer.finish().answer) == [" [1]", " [1]", " [2]"]
    assert shown(answer) == "“Lee set x = [7] there [1].” [1] “[2] agrees.” [1] [3] does too [2]."


def test_code_is_set_as_code_with_one_marker_and_two_alike_are_both_shown():
    answer = CitedAnswer(most_sentences=5)
    answer.open_with("Yes.")
    pieces = answer.add_verbatim(whole(f"{fenced(RIGHT)}\n\nBut not so:\n\n{fenced(BUGGY)}"))
    assert shown(answer) == f"Yes.\n{fenced(RIGHT)}\n [1]\n“But not so:” [1]\n{fenced(BUGGY)}\n [1]"
    assert "".join(piece.text for piece in pieces) == answer.finish().answer
    assert len(MARKER.findall(answer.finish().answer)) == 3


def test_lines_that_a_decoder_copies_become_their_block_once():
    answer, note = CitedAnswer(), whole(f"Add them up.\n\n{fenced(RIGHT)}")
    for line in note.each_sentence()[2:]:
        answer.add(line.text.strip(), [line])
    assert shown(answer) == f"{fenced(RIGHT)}\n [1]"
    assert [(cited.quote, cited.location.line) for cited in answer.finish().citations] == [(RIGHT, 4)]


def test_what_is_too_long_is_cut_between_lines_and_outside_formulas():
    answer = CitedAnswer(14)
    answer.add_verbatim(whole(fenced(RIGHT)))
    assert shown(answer) == fenced("def total(xs):\n    t = [0]\n    for x in xs:\n…") + "\n [1]"
    answer = CitedAnswer(12)
    answer.add_verbatim(whole("The sum of all of them is $a + b + c + d = e$ here."))
    assert shown(answer) == "“The sum of all of them is …” [1]"
