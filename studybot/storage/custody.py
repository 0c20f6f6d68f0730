"""Keeps an index, and the keys that open it, with one course until the user says otherwise."""

import shlex
from contextlib import suppress
from typing import NamedTuple

from studybot.errors import IndexUnavailableError, InputError
from studybot.settings import Settings
from studybot.storage.databases.locations import index_database, index_name
from studybot.storage.records.database import Records
from studybot.storage.records.keys import list_keys
from studybot.storage.records.served import Place, hand_over, note_place, place_of
from studybot.storage.records.studied import move_work, studied_places

_UNKNOWN = Place("", "")  # the course of keys that are older than format 3, once their index is lost


class Consent(NamedTuple):
    """What the user has said of a folder that the index doesn't hold."""

    replace: bool = False  # it is another course, which is to take the index
    moved_from: str | None = None  # it is the course that was in this folder


NO_CONSENT = Consent()


class Custody:
    """In each method, `indexed` is the folder that the index holds, or None if it is missing or damaged."""

    def __init__(self, settings: Settings) -> None:
        self._records, self._name = Records(settings), index_name(settings)
        self._mark, self._mounted_from = index_database(settings).key_mark(), settings.mounted_from

    def had_keys(self) -> bool:
        return self._mark.exists()

    def note_keys(self) -> None:
        """An index on a read-only disk goes unmarked, and can still be served."""
        with suppress(IndexUnavailableError), self._mark.transaction("create", "index", ""):
            pass

    def check(self, folder: str, indexed: str | None, consent: Consent) -> None:
        """Raises unless the folder may take the index. It changes nothing."""
        if self._is_routine(folder, indexed, consent):
            return
        keys, held = list_keys(self._records, [self._name]), self._held(indexed)
        if consent.moved_from and not (keys and held == _UNKNOWN):
            _require_known(
                consent.moved_from, {indexed or "", held.folder, *studied_places(self._records)} - {""}
            )
        is_another = indexed not in (None, folder, consent.moved_from)
        ends_keys = any(not key.revoked for key in keys) and not self._is_same(folder, held, consent)
        if (is_another or ends_keys) and not consent.replace:
            raise self._needs_consent(folder, Place(indexed or "", "") if is_another else held, ends_keys)
        if indexed != folder and not keys and self.had_keys():  # they may be in other records, and in use
            raise keys_gone(self._records)

    def transfer(self, folder: str, indexed: str | None, consent: Consent) -> None:
        """After `check`, and before anyone can read the folder's text from the index."""
        if self._is_routine(folder, indexed, consent) or not self._records.exist():
            return
        held = self._held(indexed)
        if consent.moved_from:
            move_work(self._records, consent.moved_from, folder)
        if self._is_same(folder, held, consent):
            note_place(self._records, self._name, self._place(folder))
        elif held != _UNKNOWN or list_keys(self._records, [self._name]):
            hand_over(self._records, self._name, held, self._place(folder))

    def check_served(self, indexed: str) -> None:
        """For a server or a new key: the index may have been copied in, or made with other records."""
        held = self._held(indexed)
        if held != self._place(indexed) and any(
            not k.revoked for k in list_keys(self._records, [self._name])
        ):
            raise self._needs_consent(indexed, held, ends_keys=True)

    def note_served(self, indexed: str) -> None:
        """After `check_served`."""
        held = self._held(indexed)
        if held == self._place(indexed):
            note_place(self._records, self._name, held)
        else:
            hand_over(self._records, self._name, held, self._place(indexed))

    def _is_routine(self, folder: str, indexed: str | None, consent: Consent) -> bool:
        """Such a run leaves the records unopened, so a fault in them doesn't stop it."""
        return folder == indexed and consent == NO_CONSENT and not self._mounted_from

    def _place(self, folder: str) -> Place:
        return Place(folder, self._mounted_from)

    def _held(self, indexed: str | None) -> Place:
        return place_of(self._records, self._name) or (self._place(indexed) if indexed else _UNKNOWN)

    def _is_same(self, folder: str, held: Place, consent: Consent) -> bool:
        if consent.moved_from and held.folder in (consent.moved_from, _UNKNOWN.folder):
            return True
        return held == self._place(folder)

    def _needs_consent(self, folder: str, held: Place, ends_keys: bool) -> InputError:
        command, old = f"studybot index {shlex.quote(folder)}", shlex.quote(held.folder or folder)
        whose = f"the course in {held}" if held.folder else "a course that may be another"
        return InputError(
            f"The index {self._name} is for {whose}, so {self._place(folder)} can't just take its place.",
            "To keep both, give this one its own --index. "
            f"If it is the same course, run `{command} --moved-from {old}`. "
            f"To replace that course{' and revoke its keys' * ends_keys}, run `{command} --replace`.",
        )


def _require_known(moved_from: str, known: set[str]) -> None:
    if moved_from not in known:
        raise InputError(
            f"No course is known to have been in {moved_from}.",
            f"Give one of these: {', '.join(sorted(known))}." if known else "Leave out --moved-from.",
        )


def keys_gone(records: Records) -> IndexUnavailableError:
    return IndexUnavailableError(
        f"The index's keys are gone: it had some, and the records in {records.place} have none for it.",
        "Put the records back, or name their folder in STUDYBOT_DATA. "
        "If they are lost, or the index was moved, make a new key with `studybot keys create --admin`.",
    )
