"""Commands that question the course: ask and search."""

from contextlib import ExitStack
from itertools import chain
from typing import Annotated

from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import err, out, passage_being_read, print_json, print_quoted


def ask(
    question: Annotated[list[str], Argument(help="What you want to know.", show_default=False)],
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    source: options.Sources = None,
    highlights: options.Highlights = False,
    strictness: options.Strictness = None,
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
    from studybot.types import Answer, AnswerPiece, PassagesFound

    sampling = {"temperature": temperature, "top_k": top_k, "top_p": top_p, "seed": seed}
    models = {"device": device, "model": model, "adapter": adapter}
    client = Client(index=index, server=server, course=course, strictness=strictness, **models, **sampling)
    if note := client.note():
        err.print(note)
    with err.status("Searching"):
        events = client.stream(" ".join(question), source or (), highlights)
        found = next(events)
    with ExitStack() as reading:
        if isinstance(found, PassagesFound) and found.passages:
            reading.enter_context(passage_being_read(found.passages[0]))
        # It goes before anything is printed, since both streams may share one screen.
        first_printed = next(event for event in events if isinstance(event, Answer) or not as_json)
    for event in chain([first_printed], events):
        if isinstance(event, AnswerPiece) and not as_json:
            out.print(event.text, end="")
        elif isinstance(event, Answer) and as_json:
            print_json(event)
        elif isinstance(event, Answer):
            out.print("\n\nThe nearest passages:" if event.related else "\n")
            for citation in event.citations:
                print_quoted(f"[{citation.n}]", citation, citation.quote)
                if citation.url:
                    out.print(f"    {citation.url}", style="blue")
            for passage in event.related:
                print_quoted("•", passage, passage.text)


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
    if as_json:
        print_json(SearchResults(results=results))
        return
    if not results:
        err.print("No passage passes those filters. `studybot status` lists the sources.")
    for rank, result in enumerate(results, start=1):
        print_quoted(f"{rank}.", result, result.text)
