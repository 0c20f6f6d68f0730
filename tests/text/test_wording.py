import pytest

from studybot import Assistant
from studybot.text.wording import differ_in_a_detail, wording_of

OTHERS = [
    ("What does $? mean?", "What does $ mean?"),
    ("What is $?", "What is $"),
    ("What does git branch -D do?", "What does git branch -d do?"),
    ("What does `ls -R` do?", "What does `ls -r` do?"),
    (r"What does \D match?", r"What does \d match?"),
    ("Why cd . here?", "Why cd .. here?"),
    ("What does ; do?", "What does ? do?"),
    ("What is C++?", "What is C#?"),
    ("What is C++?", "What is C?"),
    ("What does rm -r do?", "What does rm do?"),
    ("When is quiz 2?", "When is quiz 3?"),
    ("What is exocytosis?", "What is endocytosis?"),
]


@pytest.mark.parametrize(("first", "second"), OTHERS)
def test_a_sign_a_flag_or_a_prefix_makes_another_question(first, second):
    assert wording_of(first) != wording_of(second)
    assert differ_in_a_detail(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Why git add . first?", "Why git add first?"),
        ('What is "$@"?', "What is $@?"),
        ("Is `Foo` a class?", "Is `foo` a class?"),
        ("Is rm -rf /tmp safe?", "Is rm -rf / tmp safe?"),
    ],
)
def test_code_is_compared_as_it_was_typed(first, second):
    assert wording_of(first) != wording_of(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("What does `git branch -D` do?", "what does git branch -D do"),
        ("What is $??", "what is $?"),
        ("What is a lock ?", "What is a lock?"),
    ],
)
def test_typing_alone_makes_no_other_question(first, second):
    assert wording_of(first) == wording_of(second)
    assert not differ_in_a_detail(first, second)


def test_a_files_own_path_chooses_no_other_file(course):
    names = ["notes.md", "week2/notes.md", "week2/tides.md", "a[1].md", "a1.md"]
    assistant = Assistant()
    assistant.index(course({name: f"The tide turns in {name}." for name in names}))

    def found(glob):
        return {result.source for result in assistant.search("tide", sources=[glob])}

    assert [found(name) for name in names] == [{name} for name in names]
    assert found("*notes.md") == {"notes.md", "week2/notes.md"}
    assert found("tides.md") == {"week2/tides.md"}
