"""Commands that test the student: quiz, mark and progress."""

import json
from typing import TYPE_CHECKING, Annotated

from rich.text import Text
from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import (
    err,
    out,
    print_citations,
    print_cited,
    print_correction,
    print_json,
    progress_bar,
    typed_line,
)

if TYPE_CHECKING:
    from studybot.client import Client
    from studybot.types import QuizQuestion

_NO_QUESTIONS = "No new question could be set from that. Try a wider topic or another source."


def quiz(
    topic: Annotated[
        list[str] | None, Argument(help="What to ask about.", show_default="the whole course")
    ] = None,
    count: Annotated[int, Option(min=1, max=30, help="How many questions.")] = 10,
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    source: options.Sources = None,
    highlights: options.Highlights = False,
    as_json: Annotated[bool, Option("--json", help="Print the questions and answers, and ask none.")] = False,
    device: options.Device = None,
    model: options.Model = None,
) -> None:
    """Answer questions set from the course, and have them marked. Missed ones become cards."""
    from studybot.client import Client
    from studybot.client.own_work import saved_work_of
    from studybot.types import Quiz

    client = Client(index=index, server=server, course=course, device=device, model=model)
    narrowing = " ".join(topic or []), source or (), highlights
    if as_json:
        made: list[QuizQuestion] = []
        with progress_bar("Set") as update:
            for item in client.quiz(count, *narrowing, exclude=()):
                made.append(item)
                update(f"question {len(made)}", len(made) / count)
        print_json(Quiz(questions=made))
        return
    record, results = saved_work_of(client).progress, list[bool]()
    items = client.quiz(count, *narrowing, exclude=record.asked())
    while len(results) < count:
        with err.status("Setting a question"):
            following = next(items, None)
        if not following:
            err.print(_NO_QUESTIONS)
            break
        print_correction(None if results else following.taken_as)
        out.print(Text(f"\n{len(results) + 1}. {following.question}", "bold"))
        if (is_right := _judged(client, following)) is None:
            break
        record.note(following, is_right)
        results.append(is_right)
    if results:
        cards = " The others are now cards." * (not all(results))
        out.print(f"\n{sum(results)} of {len(results)} right.{cards}")


def _judged(client: "Client", item: "QuizQuestion") -> bool | None:
    """None if the student has left."""
    if (reply := typed_line("Your answer, or Enter to see it: ")) is None:
        return None
    if not reply:
        print_cited(item.answer)
        print_citations(item.citations)
        return False
    with err.status("Marking"):
        marked = client.mark(item.question, reply)
    print_cited(marked.feedback)
    print_citations(marked.citations)
    is_right = marked.verdict == "right"
    overruling = typed_line(f"Enter goes on, and o counts it as {'wrong' if is_right else 'right'}: ") or ""
    return is_right != (overruling.lower() == "o")


def mark(
    question: Annotated[str, Argument(help="A question that the course answers.", show_default=False)],
    reply: Annotated[str, Argument(help="Your answer to it.", show_default=False)],
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    as_json: options.Json = False,
    device: options.Device = None,
    model: options.Model = None,
) -> None:
    """Mark your answer to a question of your own."""
    from studybot.client import Client

    client = Client(index=index, server=server, course=course, device=device, model=model)
    with err.status("Marking"):
        marked = client.mark(question, reply)
    if as_json:
        print_json(marked)
    else:
        print_cited(marked.feedback)
        print_citations(marked.citations)


def progress(
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    as_json: options.Json = False,
) -> None:
    """Show your weak topics, and how many cards are due in each."""
    from studybot.client import Client
    from studybot.client.own_work import saved_work_of
    from studybot.revision.progress_table import progress_table

    topics = saved_work_of(Client(index=index, server=server, course=course)).progress.topics()
    if as_json:
        print(json.dumps({"topics": [topic.model_dump(mode="json") for topic in topics]}))
    else:
        out.print(progress_table(topics), soft_wrap=False)
