"""What a teacher pastes into the course site."""

from html import escape

_FALLBACK = "The course's question box hasn't loaded. Try again later, or tell your teacher."


def site_tag(server: str, key: str) -> str:
    """The widget removes the paragraph, which so shows only while the server is out of reach."""
    return (
        f"<p data-studybot-fallback>{_FALLBACK}</p>\n"
        f'<script src="{escape(server)}/widget.js" data-key="{escape(key)}" async></script>'
    )
