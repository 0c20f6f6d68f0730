"""MHTML: a web page that a browser saved as one file, with its pictures and frames."""

import email
import email.policy
import re

from studybot.errors import UnreadableFileError
from studybot.readers.markup.web_page import read_web_page
from studybot.text.cleaning import clean_text
from studybot.text.decoding import decode
from studybot.text.links import web_url
from studybot.types import Document

_HEADERS = re.compile(rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)++")


def is_saved_page(data: bytes) -> bool:
    headers = _HEADERS.match(data[:10_000])
    stated = headers[0].lower() if headers else b""
    return b"mime-version:" in stated and (b"multipart/related" in stated or b"text/html" in stated)


def read_saved_page(data: bytes) -> Document:
    message = email.message_from_bytes(data, policy=email.policy.default)
    pages = [part for part in message.walk() if part.get_content_type() == "text/html"]
    if not pages:
        raise UnreadableFileError("The saved web page is damaged or truncated.", "Save it again.")
    page = pages[0]  # the rest are its frames, which it counts as embedded objects
    content = page.get_payload(decode=True)
    assert isinstance(content, bytes)
    document = read_web_page(
        clean_text(page.get_content() if page.get_content_charset() else decode(content))
    )
    return document.model_copy(update={"url": document.url or web_url(page.get("Content-Location", ""))})
