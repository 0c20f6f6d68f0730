"""What lets a teacher begin with nothing but `studybot serve`: an empty course, and a link to the console."""

from pathlib import Path

from studybot.api.courses import ServedCourse
from studybot.errors import InputError
from studybot.indexing.sync import start_empty
from studybot.settings import Settings
from studybot.storage.custody import Custody
from studybot.storage.databases.locations import index_name
from studybot.storage.index.store import Store
from studybot.storage.records.database import Records
from studybot.storage.records.keys import list_keys
from studybot.storage.records.schema import KeyRow
from studybot.storage.records.sign_ins import create_link

_NEW_FOLDER = Path("course")


def start_empty_course(settings: Settings) -> Path | None:
    """Its folder, or None if there is a course already, or any sign that there should be one."""
    store = Store.of(settings)
    if (
        "index" in settings.model_fields_set
        or settings.courses
        or settings.database_url
        or store.database.exists()
        or store.database.aside().exists()  # indexing has begun
        or list_keys(Records(settings), [index_name(settings)])  # its index was lost
        or Custody(settings).had_keys()
    ):
        return None
    folder = _NEW_FOLDER.resolve()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"There is no index yet, and {folder} can't be made for a new course: {error.strerror}.",
            "Start in a folder that you may write to, or run `studybot index FOLDER` first.",
        ) from error
    start_empty(settings, folder)
    return folder


def console_notice(
    address: str, settings: Settings, courses: list[ServedCourse], records: Records, keys: list[KeyRow]
) -> str:
    """The link follows the #, which no proxy logs and no preview of it sends."""
    managed = {key.index_name for key in keys if key.admin and not key.revoked}
    if not (unmanaged := {course.index_name for course in courses} - managed):
        return f"The teacher's console is at {address}/console"
    route = f"/console#link={create_link(records, unmanaged)}"
    public = [f"https://{host}" for host in settings.allow_host if host != "*"][:1]
    links = "".join(f"\n  {server}{route}" for server in (address, *public))
    return (
        f"To set up a course site, open the teacher's console. This link signs in once, within a day:{links}"
    )
