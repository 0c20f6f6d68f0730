"""Faults that a user can put right. Each says what happened and what to do about it."""


class StudybotError(Exception):
    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}"


class InputError(StudybotError):
    """A question, setting, folder or data file can't be used as given."""


class UnreadableFileError(StudybotError):
    """One course file can't be read. The caller knows its name, so the message leaves it out."""


class EmptyFileError(UnreadableFileError):
    """It was read, and holds no text."""


class IndexUnavailableError(StudybotError):
    """The index is missing, busy, damaged or from a newer release."""


class ModelError(StudybotError):
    """A model or adapter can't be found, fetched or run."""


class ServerError(StudybotError):
    """A server can't be reached, or has refused a request."""
