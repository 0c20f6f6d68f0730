"""Flags that several commands share. One left out is None, so that other settings apply."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

_MODELS, _SAMPLING = "Models", "Sampling (greedy unless one of these is given)"


class Detail(StrEnum):
    BRIEF = "brief"
    FULL = "full"
    AUTO = "auto"


Index = Annotated[
    Path | None, Option("--index", metavar="DIR", help="The index folder.", show_default="index/")
]
Server = Annotated[
    str | None, Option(metavar="URL", help="Ask this server, and load no models.", show_default=False)
]
Course = Annotated[
    str | None, Option(metavar="NAME", help="Which of the server's courses.", show_default=False)
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Sources = Annotated[
    list[str] | None,
    Option("--source", metavar="GLOB", help="Use only the files that match. May be repeated."),
]
Highlights = Annotated[bool, Option("--highlights", help="Use only highlighted passages.")]
Strictness = Annotated[
    float | None, Option(help="From 0 to 1: how sure it must be before it answers.", show_default="0.45")
]
Device = Annotated[
    str | None, Option(help="cpu, cuda or mps.", show_default="the best one", rich_help_panel=_MODELS)
]
Model = Annotated[
    str | None, Option(help="The decoder: large, small, a hub name or a folder.", rich_help_panel=_MODELS)
]
Adapter = Annotated[
    str | None, Option(help="A folder that `studybot train` wrote, or none.", rich_help_panel=_MODELS)
]
Temperature = Annotated[float | None, Option(help="Higher is more varied.", rich_help_panel=_SAMPLING)]
TopK = Annotated[int | None, Option(help="Draw from this many likeliest tokens.", rich_help_panel=_SAMPLING)]
TopP = Annotated[
    float | None, Option(help="Draw from this share of the probability.", rich_help_panel=_SAMPLING)
]
Seed = Annotated[int | None, Option(help="Makes sampling repeatable.", rich_help_panel=_SAMPLING)]
Watch = Annotated[bool, Option("--watch", help="Keep the index up to date as the course's files change.")]
