"""Faults that a user can put right. Each says what happened and what to do about it."""

_SPELLED_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n"
}


def inert(text: str) -> str:
    """With its control characters spelled out, since a file's name may hold codes that a terminal obeys."""
    return text.translate(_SPELLED_CONTROLS)


class StudybotError(Exception):
    def __init__(self, problem: str, remedy: str) -> None:
        self.problem, self.remedy = inert(problem), inert(remedy)
        super().__init__(self.problem, self.remedy)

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
