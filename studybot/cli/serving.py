"""Commands that keep the models loaded: serve and tui."""

from typing import Annotated

from typer import Option

from studybot.cli import options
from studybot.cli.news import NewsPrinter
from studybot.cli.output import err


def serve(
    host: Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.", show_default="8000")] = None,
    watch: options.Watch = False,
    index: options.Index = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Serve the HTTP API, with its documentation at /docs."""
    from studybot.api.server import run_server
    from studybot.settings import load_settings

    models = {"device": device, "model": model, "adapter": adapter}
    run_server(
        load_settings(host=host, port=port, index=index, strictness=strictness, **models),
        NewsPrinter(err) if watch else None,
    )


def tui(
    watch: options.Watch = False,
    index: options.Index = None,
    server: options.Server = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Ask questions in a terminal app."""
    from studybot_tui.app import run_app

    from studybot.client import Client

    models = {"device": device, "model": model, "adapter": adapter}
    client = Client(index=index, server=server, strictness=strictness, **models)
    run_app(client, client.assistant_to_watch() if watch else None)
