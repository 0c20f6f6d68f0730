"""Where a download is announced and its progress shown. Each front end brings its own display."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Update = Callable[[str, float], None]  # takes the bytes so far in words, and the share that is done
Display = Callable[[str], AbstractContextManager[Update]]  # takes the announcement


def size_in_words(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.{0 if size >= 1e7 else 1}f} MB"


@contextmanager
def _on_standard_error(announcement: str) -> Iterator[Update]:
    from tqdm import tqdm

    print(announcement, file=sys.stderr)
    # With disable=None there is no bar unless standard error is a terminal.
    with tqdm(total=1, bar_format="{l_bar}{bar}| {remaining}", leave=False, disable=None) as bar:

        def update(amount: str, share: float) -> None:
            bar.set_description(amount, refresh=False)
            bar.update(share - bar.n)

        yield update


# The process has one screen, whichever thread or set of models needs a file. The last display is in use.
_displays: list[Display] = [_on_standard_error]


@contextmanager
def downloads_shown_by(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)


def showing_download(announcement: str) -> AbstractContextManager[Update]:
    return _displays[-1](announcement)
