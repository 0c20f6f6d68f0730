"""Which database the settings ask for."""

from pathlib import Path

from platformdirs import user_data_path

from studybot.settings import Settings
from studybot.storage.databases.base import Database
from studybot.storage.databases.postgres import PostgresSchema
from studybot.storage.databases.sqlite import SqliteFile

INDEX_FILE, RECORDS_FILE = "index.sqlite3", "records.sqlite3"


def index_name(settings: Settings) -> str:
    """What keys and the question log know an index by. In PostgreSQL its path is only a name."""
    return settings.index.as_posix() if settings.database_url else str(settings.index.resolve())


def index_database(settings: Settings) -> Database:
    if settings.database_url:
        return PostgresSchema(settings.database_url.get_secret_value(), index_name(settings))
    return SqliteFile(settings.index.absolute() / INDEX_FILE)


def records_database(settings: Settings) -> Database:
    if settings.database_url:
        return PostgresSchema(settings.database_url.get_secret_value(), "records", "_kept")
    return SqliteFile(data_folder(settings) / RECORDS_FILE)


def data_folder(settings: Settings) -> Path:
    return (settings.data or user_data_path("studybot", appauthor=False)).absolute()
