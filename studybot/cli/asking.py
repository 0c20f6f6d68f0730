"""Commands that question the course: ask, chat and search."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import (
    err,
    out,
    passage_being_read,
    print_citations,
    print_cited,
    print_correction,
    print_error,
    print_json,
    print_quoted,
    typed_line,
)

if TYPE_CHECKING:
    from studybot.types import Answer, AnswerEvent

_WHOLE_PLAN = "`studybot plan` shows every day."
_Detail = Annotated[
    options.Detail | None,
    Option(
        help="At most 80 words, at most 250, or as the wording asks.",
        show_default="auto, or brief with --json",
        case_sensitive=False,
    ),
]


def ask(
    question: Annotated[list[str], Argument(help="What you want to know.", show_default=False)],
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    source: options.Sources = None,
    highlights: options.Highlights = False,
    strictness: options.Strictness = None,
    detail: _Detail = None,
    as_json: options.Json = False,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    temperature: options.Temperature = None,
    top_k: options.TopK = None,
    top_p: options.TopP = None,
    seed: options.Seed = None,
) -> None:
    """Answer a question from the course, with citations."""
    from studybot.client import Client
    from studybot.client.own_work import own_plan, saved_work_of

    sampling = {"temperature": temperature, "top_k": top_k, "top_p": top_p, "seed": seed}
    models = {"device": device, "model": model, "adapter": adapter}
    client = Client(index=index, server=server, course=course, strictness=strictness, **models, **sampling)
    if note := client.note():
        err.print(note)
    asked = " ".join(question)
    detail = detail or (options.Detail.BRIEF if as_json else options.Detail.AUTO)
    # JSON is the same as over HTTP, where there are no records.
    plan = None if as_json else own_plan(asked, (), lambda: saved_work_of(client), _WHOLE_PLAN)
    _print_answer(asked, plan or client.stream(asked, source or (), highlights, detail=detail.value), as_json)


def chat(
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    source: options.Sources = None,
    highlights: options.Highlights = False,
    strictness: options.Strictness = None,
    detail: _Detail = None,
    device: options.Device = None,
    model: options.Model = None,
) -> None:
    """Ask one question on each line, with follow-ups, until the input ends."""
    from studybot.client import Client
    from studybot.client.own_work import own_plan, saved_work_of
    from studybot.errors import InputError
    from studybot.text.questions import SENT_TURNS
    from studybot.types import Turn

    client = Client(
        index=index, server=server, course=course, strictness=strictness, device=device, model=model
    )
    with err.status("Loading"):
        summary = client.load()
    err.print(client.note() or summary)
    history: list[Turn] = []
    for question in _typed_questions(lambda text: client.typed(text, source or (), highlights)):
        try:
            events = own_plan(question, history, lambda: saved_work_of(client), _WHOLE_PLAN) or client.stream(
                question,
                source or (),
                highlights,
                history[-SENT_TURNS:],
                (detail or options.Detail.AUTO).value,
            )
            history.append(
                Turn(question=question, answer=_print_answer(question, events, as_json=False).answer)
            )
        except InputError as error:
            print_error(error.problem, error.remedy)
        except KeyboardInterrupt:
            err.print("\nStopped.")


def _typed_questions(on_change: Callable[[str], None]) -> Iterator[str]:
    """Until the input ends. Only a terminal shows a line before it is finished."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        while (line := typed_line("\nYou: ")) is not None:
            yield line
        return
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    session: PromptSession[str] = PromptSession(
        [("bold ansicyan", "\nYou: ")], output=create_output(sys.stderr)
    )
    session.default_buffer.on_text_changed += lambda buffer: on_change(buffer.text)
    with suppress(EOFError):
        while True:
            yield session.prompt().strip()


def _print_answer(question: str, events: "Iterator[AnswerEvent]", as_json: bool) -> "Answer":
    from studybot.types import Answer, AnswerPiece, PassagesFound

    with err.status("Searching"):
        found = next(events)
    assert isinstance(found, PassagesFound)
    if found.question.split() != question.split():
        print_correction(found.question)
    with ExitStack() as reading:
        if found.passages:
            reading.enter_context(passage_being_read(found.passages[0]))
        # It goes before anything is printed, since both streams may share one screen.
        first_printed = next(event for event in events if isinstance(event, Answer) or not as_json)
    for event in chain([first_printed], events):
        if isinstance(event, AnswerPiece):
            print_cited(event.text, end="")
    assert isinstance(event, Answer)
    if as_json:
        print_json(event)
        return event
    out.print("\n\nThe nearest lines:" if event.related else "\n" * bool(event.citations))
    print_citations(event.citations)
    for passage in event.related:
        print_quoted("•", passage, passage.excerpt or passage.text)
    return event


def search(
    query: Annotated[list[str], Argument(help="What to look for.", show_default=False)],
    k: Annotated[int, Option("-k", "--k", help="How many passages, up to 50.")] = 5,
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    source: options.Sources = None,
    highlights: options.Highlights = False,
    as_json: options.Json = False,
    device: options.Device = None,
) -> None:
    """List the passages that best fit a query."""
    from studybot.client import Client
    from studybot.types import SearchResults

    client = Client(index=index, server=server, course=course, device=device)
    with err.status("Searching"):
        results = client.search(" ".join(query), k, source or (), highlights)
    print_correction(results[0].taken_as if results else None)
    if as_json:
        print_json(SearchResults(results=results))
        return
    if not results:
        err.print("No passage passes those filters. `studybot status` lists the sources.")
    for rank, result in enumerate(results, start=1):
        print_quoted(f"{rank}.", result, result.text)
