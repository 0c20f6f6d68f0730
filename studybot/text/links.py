"""Web addresses of sources, and links to a page or a moment in them."""

import re

from studybot.types import Location

_WEB_URL = re.compile(r"https?://[^\s\x00-\x1f\x7f-\x9f<>\"\ud800-\udfff]{1,1000}", re.IGNORECASE)
_VIDEO_ID = r"[A-Za-z0-9_-]{11}"
_YOUTUBE = re.compile(
    rf"(?<![\w-])(?:youtu\.be/|youtube\.com/(?:watch\?(?:\S{{0,200}}?&)?v=|live/|embed/|shorts/))({_VIDEO_ID})"
)
_VIMEO = re.compile(r"https://vimeo\.com/\d{1,12}")
# As yt-dlp names its files. An id's last character has only 16 values, which rules out most words.
_ID_IN_NAME = re.compile(r" \[(?![A-Z]?[a-z_-]+\d*\])([A-Za-z0-9_-]{10}[AEIMQUYcgkosw048])\]\.")


def web_url(text: str) -> str | None:
    """None for any other scheme, so that a link from a file can never run a script."""
    return text.strip() if _WEB_URL.fullmatch(text.strip()) else None


def youtube_url(video_id: str) -> str | None:
    return f"https://www.youtube.com/watch?v={video_id}" if re.fullmatch(_VIDEO_ID, video_id) else None


def video_named_in(text: str) -> str | None:
    if found := _YOUTUBE.search(text):
        return youtube_url(found[1])
    return found[0] if (found := _VIMEO.search(text)) else None


def video_of_file(name: str) -> str | None:
    return youtube_url(found[1]) if (found := _ID_IN_NAME.search(name)) else None


def link_to(url: str | None, location: Location) -> str | None:
    if url is None:
        return None
    whole = url.partition("#")[0]
    if location.seconds is None:
        return f"{whole}#page={location.page}" if location.page else url
    if found := _YOUTUBE.search(url):
        return f"{youtube_url(found[1])}&t={int(location.seconds)}s"
    return f"{whole}#t={int(location.seconds)}"
