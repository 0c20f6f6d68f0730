"""Commands about a server's keys."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from studybot.cli import options
from studybot.cli.output import err, out
from studybot.errors import InputError

if TYPE_CHECKING:
    from studybot.storage.records.schema import KeyRow

app = Typer(help="Make, list and revoke the keys of a server.", no_args_is_help=True)


@app.command()
def create(
    origin: Annotated[
        list[str] | None, Option(metavar="URL", help="A site whose pages may use it. May be repeated.")
    ] = None,
    admin: Annotated[bool, Option("--admin", help="It may also change the course. Keep it secret.")] = False,
    rate: Annotated[
        int | None,
        Option(
            min=0,
            max=1_000_000,
            help="Requests a minute for each visitor; 0 for no limit.",
            show_default="20; 0 for --admin",
        ),
    ] = None,
    name: Annotated[str, Option(help="To know it by in the list.", show_default=False)] = "",
    index: options.Index = None,
    as_json: options.Json = False,
) -> None:
    """Make a key for one course. From then on, its server asks every caller for a key."""
    from studybot.api.site_tag import site_tag
    from studybot.settings import DEFAULT_RATE, load_settings, web_origin
    from studybot.storage.custody import Custody
    from studybot.storage.databases.locations import index_name
    from studybot.storage.index.store import Store
    from studybot.storage.records.database import Records
    from studybot.storage.records.keys import create_key, list_keys
    from studybot.text.cleaning import clean_text

    settings = load_settings(index=index)
    with Store.of(settings).reading() as view:
        folder = view.info().folder
    try:
        origins = [web_origin(typed) for typed in origin or ()]
    except ValueError as error:
        raise InputError(
            f"That is not an origin: {error}.", "Give the address of the course site."
        ) from error
    rate = (0 if admin else DEFAULT_RATE) if rate is None else rate
    records, custody = Records(settings), Custody(settings)
    custody.check_served(folder)
    custody.note_served(folder)
    row, secret = create_key(records, index_name(settings), clean_text(name), admin, origins, rate)
    custody.note_keys()
    if as_json:
        print(json.dumps(_described(row) | {"key": secret}))
        return
    out.print(secret)
    err.print(f"Made {_summary(row)}. Copy it now: only its hash is kept.")
    if origins and not admin:
        err.print("Put this on the course site, with your server's address:")
        err.print(site_tag("https://YOUR-SERVER", secret))
    if not any(key.admin and not key.revoked for key in list_keys(records, [row.index_name])):
        err.print("The console and the report need an admin key: `studybot keys create --admin` makes one.")


@app.command("list")
def show(index: options.Index = None, as_json: options.Json = False) -> None:
    """List the keys of every course, or of the one that --index names."""
    from studybot.settings import load_settings
    from studybot.storage.databases.locations import index_name
    from studybot.storage.records.database import Records
    from studybot.storage.records.keys import list_keys

    settings = load_settings(index=index)
    rows = list_keys(Records(settings), [index_name(settings)] if index else None)
    if as_json:
        print(json.dumps({"keys": [_described(row) for row in rows]}))
        return
    for row in rows:
        out.print(f"{_summary(row)}, made {row.created}{', revoked' * row.revoked}")
    if not rows:
        err.print("There are no keys. `studybot keys create` makes one.")


@app.command()
def revoke(
    key: Annotated[str, Argument(help="Its id in the list, or the key itself.")], index: options.Index = None
) -> None:
    """Stop a key from working, at once and for good."""
    from studybot.settings import load_settings
    from studybot.storage.records.database import Records
    from studybot.storage.records.keys import revoke_key

    out.print(f"Revoked {_summary(revoke_key(Records(load_settings(index=index)), key))}.")


def _described(row: "KeyRow") -> dict[str, object]:
    return row.model_dump(mode="json", exclude={"digest", "index_name"}) | {"index": row.index_name}


def _summary(row: "KeyRow") -> str:
    named = f" “{row.name}”" if row.name else ""
    sites = f", from {' '.join(row.origins)}" if row.origins else ""
    rate = f", {row.rate} a minute" if row.rate else ""
    return f"{'admin' if row.admin else 'site'} key {row.id}{named} for {row.index_name}{sites}{rate}"
