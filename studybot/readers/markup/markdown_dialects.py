"""Rewrites what site generators and note apps add to Markdown, leaving code and the line numbers alone.

This covers Liquid and Hugo tags, comments, callouts, Quarto's and Pandoc's fenced blocks, and footnotes.
"""

import re
from collections.abc import Iterator

from studybot.readers.left_out import EMBEDDED, HIDDEN, PICTURE, STRUCK_OUT, LeftOut

_CONSTRUCTS = {
    "fence": r"^[ \t>]{0,200}+(?:[-*+] |\d{1,3}\. )?(?P<marks>`{3,}+(?=[^`\n]*+$)|~{3,}+)",
    "code": r"``[^\n]{1,500}?``|`[^`\n]{1,500}+`|\\[^\n]",
    "tag": r"\{%-?\s*+(?P<liquid>[a-z]\w*+)[^{}]{0,500}?%\}"
    r"|\{\{[<%]\s*+(?P<hugo>/?[\w-]++)[^{}]{0,1000}?[>%]\}\}",
    "variable": r"\{\{-? ?(?:(?:site|page|include)\.[^{}\n]{1,200}|[^{}|\n]{1,200}\| ?\w+_url ?)\}\}",
    "comment": r"(?<!\S)%%|\{::comment\}",
    "struck": r"<(?P<element>del|strike|s(?=>\S))(?: [^<>]{0,200})?>",
    "callout": r"(?<=>) ?\[!(?P<kind>[\w-]{1,30})(?:\|[^\]\n]{0,50})?\][-+]?(?P<title>.*)",
    "block": r"^[ \t]{0,9}(?::{3,}+|(?:!!!|\?\?\?\+?) (?=[a-z]+(?: \"|$)))(?P<options>.*)",
    "footnote": r"\[\^(?P<note>[^\]\s]{1,40})\](?P<defines>:)?",
    "anchor": r"(?<!\S)\^(?:(?=\d*[a-zA-Z]|\d{6})[a-zA-Z0-9-]{4,40})$|^\^$",
}
_CONSTRUCT = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _CONSTRUCTS.items()), re.MULTILINE)
_DEFINED_NOTE = re.compile(r"^\[\^([^\]\s]{1,40})\]:", re.MULTILINE)
_CAPTION = re.compile(r"""\b(?:title|caption|alt)=(?:"([^"]*)"|'([^']*)')""")
_EMBEDS = (
    "include",
    "include_relative",
    "embed",
    "video",
    "youtube",
    "vimeo",
    "gist",
    "var",
    "meta",
    "param",
)


def as_common_markdown(text: str, left_out: LeftOut) -> str:
    return "".join(_Rewriter(text, left_out).pieces())


class _Rewriter:
    def __init__(self, text: str, left_out: LeftOut) -> None:
        self._text, self._left_out = text, left_out
        self._notes = set(_DEFINED_NOTE.findall(text))
        self._never_closed: set[str] = set()  # so that many openers don't each search the rest
        self._at = 0

    def pieces(self) -> Iterator[str]:
        while found := _CONSTRUCT.search(self._text, self._at):
            yield self._text[self._at : found.start()]
            self._at = found.end()
            rewritten = self._rewritten(found)
            yield rewritten + "\n" * (self._text.count("\n", found.start(), self._at) - rewritten.count("\n"))
        yield self._text[self._at :]

    def _rewritten(self, found: re.Match[str]) -> str:
        match found.lastgroup:
            case "fence":
                closer = self._skip_to(rf"^[ \t>]*+{found['marks']}{found['marks'][0]}*[ \t]*$")
                self._at = self._at if closer else len(self._text)
                return self._text[found.start() : self._at]
            case "tag":
                return self._tag(found)
            case "variable":
                self._left_out["template variable"] += not re.search("url", found[0])
                return ""
            case "comment":
                return self._comment(found)
            case "struck":
                return self._removed(found, rf"</{found['element']}>", STRUCK_OUT)
            case "callout":
                return f" {_as_label(found['title'].strip() or found['kind'].capitalize())}"
            case "block":
                return _block_title(found["options"])
            case "footnote" if found["note"] in self._notes:
                starts_line = self._text[found.start() - 1 : found.start()] in ("", "\n")
                return "Footnote:" if starts_line and found["defines"] else found["defines"] or ""
            case "anchor":
                return ""
        return found[0]

    def _skip_to(self, closer: str) -> re.Match[str] | None:
        found = (
            None if closer in self._never_closed else re.compile(closer, re.M).search(self._text, self._at)
        )
        if found:
            self._at = found.end()
        else:
            self._never_closed.add(closer)
        return found

    def _removed(self, opener: re.Match[str], closer: str, kind: str) -> str:
        if not self._skip_to(closer):
            return opener[0]
        self._left_out[kind] += 1
        return ""

    def _comment(self, opener: re.Match[str]) -> str:
        if opener[0] != "%%":
            return self._removed(opener, r"\{:/(?:comment)?\}", HIDDEN)
        # It is also R's remainder, so within a line it must close in that paragraph.
        starts_line = self._text[opener.start() - 1 : opener.start()] in ("", "\n")
        paragraph = self._text[self._at : self._at + 2000].partition("\n\n")[0]
        return self._removed(opener, "%%", HIDDEN) if starts_line or "%%" in paragraph else opener[0]

    def _tag(self, tag: re.Match[str]) -> str:
        name = tag["liquid"] or tag["hugo"]
        closer = rf"\{{%-?\s*end{name}\s*-?%\}}|\{{\{{[<%]\s*/{name}\s*[>%]\}}\}}"
        if name == "comment":
            return self._removed(tag, closer, HIDDEN)
        if name in ("raw", "highlight") and (end := self._skip_to(closer)):
            inside = self._text[tag.end() : end.start()]
            if name == "raw":
                return inside
            return f"````code{inside}````" if inside.startswith("\n") else f"`{inside}`"
        if name in _EMBEDS or name in ("figure", "img", "image"):
            self._left_out[EMBEDDED if name in _EMBEDS else PICTURE] += 1
        return " ".join(double or single for double, single in _CAPTION.findall(tag[0]))


def _as_label(title: str) -> str:
    return f"{title}:" if title[-1:].isalnum() else title


def _block_title(options: str) -> str:
    """From `{.callout-tip title="Title"}`, `tip Title`, `tip[Title]` or `tip "Title"`."""
    if caption := _CAPTION.search(options):
        return _as_label(caption[1] or caption[2] or "")
    titled = re.match(r"\s*(?:\{\w+\}|[\w-]+)[ \[]([^{}]+)", options)
    return _as_label(titled[1].strip('"]: ')) if titled else ""
