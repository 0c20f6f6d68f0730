"""Parts a drafted sentence's claim from what the decoder puts around it."""

import re
from typing import Literal

_VERDICT = re.compile(r"\W*(yes|no)\**\s*(?:[,.:;!—–]|-\s|$)[\s*]*", re.IGNORECASE)
_DOCUMENTS = r"the (?:provided |given )?(?:documents?|text)(?: provided)?"
_ATTRIBUTION = re.compile(
    rf"^(?:(?:according to|based on|as per) {_DOCUMENTS}, |the main point is that "
    rf"|{_DOCUMENTS} (?:also )?(?:state|say|indicate|explain|mention|note)s? that )"
    rf"|,? (?:according to|as per|as (?:stated|mentioned|described) in) {_DOCUMENTS}(?=[,.]|$)",
    re.IGNORECASE,
)
_LACKING = re.compile(
    rf"(?:^|[,;] )(?:however, |but |though |although |and )?{_DOCUMENTS} do(?:es)? ?n[o'’]t "
    r"(?:say|specify|state|mention|provide|give|explain)"
    r"(?: (?:any )?(?:information|details) (?:on|about))?(.*)",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"\s*(?:(?:\**(?:step )?(\d{1,2})[.):])|[-•*](?=\s))", re.IGNORECASE)
_BOLD = re.compile(r"(?<![\w)])\*\*(?=\w)(.+?)\*\*")
_TITLE = re.compile(r"[A-Z][a-z-]+(?: (?:[A-Z][\w-]+|and|of|to|in|the)){1,4}(?=:)")


def split_list_mark(sentence: str) -> tuple[Literal["step", "point"] | None, str]:
    """Also takes off Markdown's bold, and a label's capitals, which would pass for names."""
    mark = _LIST_MARK.match(sentence)
    rest = _BOLD.sub(r"\1", sentence[mark.end() if mark else 0 :]).strip()
    if title := _TITLE.match(rest):
        rest = (
            title[0][0]
            + re.sub(r"(?<=[ -])[A-Z](?=[a-z])", lambda m: m[0].lower(), title[0][1:])
            + rest[title.end() :]
        )
    return (None if not mark else "step" if mark[1] else "point"), rest


def split_verdict(sentence: str) -> tuple[bool | None, str]:
    """The verdict, or None as for "No gauge was read", and the rest as a sentence of its own."""
    found = _VERDICT.match(sentence)
    return (found[1].lower() == "yes", _opened(sentence[found.end() :])) if found else (None, sentence)


def without_attribution(sentence: str) -> str:
    """The student gave no "documents", and the citation says where a claim is from."""
    claim = _ATTRIBUTION.sub("", sentence)
    return claim if claim[:8] == sentence[:8] else _opened(claim)


def split_lacking(sentence: str) -> tuple[str, str | None]:
    """Its claim, which may be empty, and what it says that the passages lack, if anything."""
    if not (found := _LACKING.search(sentence)):
        return sentence, None
    claim = sentence[: found.start()].rstrip(",; ")
    return claim and f"{claim}.", found[1].strip(" .")


def _opened(rest: str) -> str:
    # Not a name such as "pH" or "d_k", nor a lone letter of a formula.
    is_plain_word = re.match(r"(?:a|[a-z]{2,}(?:['’-][a-z]+)*),?\s", rest)
    return rest[0].upper() + rest[1:] if is_plain_word else rest
