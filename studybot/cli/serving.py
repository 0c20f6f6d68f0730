"""Commands that keep the models loaded: serve and tui."""

from typing import Annotated

from typer import Option

from studybot.cli import options


def serve(
    host: Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.", show_default="8000")] = None,
    index: options.Index = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Serve the HTTP API, with its documentation at /docs."""
    from studybot.api.server import run_server
    from studybot.assistant import Assistant
    from studybot.settings import load_settings

    address = load_settings(host=host, port=port)
    assistant = Assistant(index, device=device, model=model, adapter=adapter, strictness=strictness)
    run_server(assistant, address.host, address.port)


def tui(
    index: options.Index = None,
    strictness: options.Strictness = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Ask questions in a terminal app."""
    from studybot_tui.app import run_app

    from studybot.assistant import Assistant

    run_app(Assistant(index, device=device, model=model, adapter=adapter, strictness=strictness))
