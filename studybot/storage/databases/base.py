"""What the index and the records need of a database."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Literal, Self

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, NoResultFound, TimeoutError
from sqlmodel import Session

from studybot.errors import IndexUnavailableError

Purpose = Literal["read", "write", "create"]
Migration = Callable[[Connection], None]


class DamageError(Exception):
    """A stored value is not as it was written. The transaction adds the place and the remedy."""


class Database(ABC):
    place: str  # for messages, so never a password
    _engine: Engine
    _outage_remedy: str

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def delete(self) -> None: ...

    @abstractmethod
    def aside(self) -> Self:
        """Where a replacement is built."""

    @abstractmethod
    def scratch(self) -> Self:
        """Where a writer keeps work that is not yet whole."""

    @abstractmethod
    def key_mark(self) -> Self:
        """Holds nothing. It exists once this index has had a key, and so outlives the loss of the records."""

    @abstractmethod
    def move_over(self, other: Self) -> None:
        """Takes the other's place, at one stroke for its readers."""

    @abstractmethod
    def sole_writer(self, patience_seconds: float) -> AbstractContextManager[None]:
        """A lock across transactions, which a killed process gives up. Raises `_busy()`."""

    @abstractmethod
    def _begin(self, session: Session, purpose: Purpose) -> None:
        """A reader must see one state throughout, and writers must take turns."""

    @abstractmethod
    def _is_damage(self, error: DBAPIError) -> bool: ...

    def is_blank(self) -> bool:
        """It exists without a byte in it, as a failed copy or restore leaves it."""
        return False

    def _is_gone(self) -> bool:
        """Where a missing database would otherwise give only an obscure error."""
        return False

    @contextmanager
    def transaction(self, purpose: Purpose, holding: str, repair: str) -> Iterator[Session]:
        """`holding` names the contents in a message, and `repair` is the remedy if they are damaged."""
        if purpose != "create" and self._is_gone():
            raise IndexUnavailableError(
                f"The {holding} in {self.place} is missing: its file was moved or deleted.",
                "Put the file back, or restore it from a backup.",
            )
        with self._explaining(holding, repair), Session(self._engine, expire_on_commit=False) as session:
            self._begin(session, purpose)
            yield session
            session.commit()

    @contextmanager
    def _explaining(self, holding: str = "data", repair: str = "") -> Iterator[None]:
        try:
            yield
        except DamageError as error:
            raise self._damaged(holding, str(error), repair) from error
        except NoResultFound as error:
            raise self._damaged(holding, "a row is missing", repair) from error
        except (DBAPIError, TimeoutError) as error:
            cause = str(getattr(error, "orig", "all connections are busy")).partition("\n")[0]
            if isinstance(error, DBAPIError) and self._is_damage(error):
                # SQLite quotes a value that it can't decode, which may be a key's name or a question.
                raise self._damaged(holding, cause.partition(" with text ")[0], repair) from error
            raise IndexUnavailableError(
                f"Can't use the {holding} in {self.place}: {cause}.", self._outage_remedy
            ) from error

    def _damaged(self, holding: str, cause: str, repair: str) -> IndexUnavailableError:
        return IndexUnavailableError(
            f"The {holding} in {self.place} is damaged: {cause}.", repair or self._outage_remedy
        )

    def _busy(self) -> IndexUnavailableError:
        return IndexUnavailableError(
            f"Another process is writing the index in {self.place}.", "Wait for it to finish, then try again."
        )
