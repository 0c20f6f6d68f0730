"""Commands that keep the models loaded: serve, tui and mcp."""

from typing import Annotated

from typer import Option

from studybot.cli import options
from studybot.cli.index_reports import ChangePrinter
from studybot.cli.output import err


def serve(
    host: Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.", show_default="8000")] = None,
    course: Annotated[
        list[str] | None, Option(metavar="NAME=INDEX", help="Serve this course too. May be repeated.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="URL", help="Let this site's pages call. May be repeated.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name that the server goes by. May be repeated.")
    ] = None,
    allow_keyless: Annotated[
        bool, Option("--allow-keyless", help="Answer other machines though no key has been made.")
    ] = False,
    share_files: Annotated[bool, Option("--share-files", help="Let callers download the files.")] = False,
    watch: options.Watch = False,
    index: options.Index = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Serve the study page at /, the teacher's console at /console, and the API that /docs describes."""
    from studybot.api.server import run_server
    from studybot.settings import load_settings

    models = {"device": device, "model": model, "adapter": adapter}
    listed = {"courses": course, "allow_origin": allow_origin, "allow_host": allow_host}
    switched = {"allow_keyless": allow_keyless, "share_files": share_files}
    given = {name: value for name, value in (listed | switched).items() if value}
    run_server(
        load_settings(host=host, port=port, index=index, strictness=strictness, **models, **given),
        (lambda: ChangePrinter(err)) if watch else None,
    )


def tui(
    watch: options.Watch = False,
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Ask questions in a terminal app."""
    from studybot_tui.app import run_app

    from studybot.client import Client

    models = {"device": device, "model": model, "adapter": adapter}
    client = Client(index=index, server=server, course=course, strictness=strictness, **models)
    run_app(client, client.assistant_to_watch() if watch else None)


def mcp(
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Offer search, ask and each source's text to another assistant, which starts this command."""
    from studybot.runtime.extras import require_extra

    require_extra("mcp")
    from studybot.api.mcp_server import mcp_server
    from studybot.client import Client

    models = {"device": device, "model": model, "adapter": adapter}
    mcp_server(Client(index=index, server=server, course=course, strictness=strictness, **models)).run()
