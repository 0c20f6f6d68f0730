"""Inline Markdown beyond CommonMark: maths, known HTML tags, wiki links, highlights and attribute lists.

The parser's own HTML rules are off, because they take `<eos>` for a tag.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from studybot.readers.left_out import EMBEDDED, PICTURE, STRUCK_OUT, LeftOut
from studybot.readers.markup.web_page import html_blocks
from studybot.text.notation import Term, running_text
from studybot.text.spans import inline_code

_INLINE_TAGS = "a|b|i|u|q|em|strong|span|font|code|kbd|small|big|ins|abbr|cite|tt|var|samp|source|mark|su[bp]"
_BREAKING_TAGS = """br|hr|p|div|center|details|summary|figure|figcaption|table|caption|thead|tbody|t[rdh]
    |[uod]l|li|d[td]|h[1-6]|aside|section|blockquote|iframe|video|audio"""
_TAG_END = r"(?:\s+[\w:-]{1,40}=[^<>]{0,4000}+|\ open|\ controls[^<>]{0,500}+)?\ ?/?>"
_ATTRIBUTE = r"""[#.][A-Za-z][\w:.-]*+|[\w-]++=(?:"[^"]{0,500}+"|[^\s{}]++)"""
_ATTRIBUTES = rf"\{{\ ?(?:(?:{_ATTRIBUTE})\ ?){{1,20}}+\}}"
# Every pattern has a bounded length, so that a file full of unclosed openers takes linear time.
_CONSTRUCTS = {
    "maths": r"""\$\$[^$]{1,2000}+\$\$ | \$(?!\s)[^$`]{1,500}+(?<!\s)\$(?!\d)
        | \$\ [^$`]{1,500}+(?<=\ )\$(?!\d)
        | \\\((?=[^()]{0,80}?(?:\\[a-zA-Z]{2}|[_^=]))(?:(?!\\[()]).){1,500}+\\\)
        | \\\[(?=[^\[\]]{0,80}?(?:\\[a-zA-Z]{2}|[\^=]))(?:(?!\\[\[\]]).){1,2000}+\\\]""",
    "mathml": r"<math[\s>](?:(?!</?math).){1,20000}+</math>",
    "typed": r"<(?P<typing>code|kbd|samp|tt)>[^<>\n`]{1,500}+</(?P=typing)>",
    "raised": r"<sup>(?P<raised_text>(?:(?!</?sup>).){1,300}+)</sup>",
    "lowered": r"<sub>(?P<lowered_text>(?:(?!</?sub>).){1,300}+)</sub>",
    "marked": r"(?<![\w=])==(?![\s=])(?P<marked_text>(?:(?!==).){1,2000}+)(?<!\s)==",
    "tagged": rf"<mark{_TAG_END}(?P<tagged_text>(?:(?!</?mark).){{1,2000}}+)</mark>",
    "picture": rf"<img{_TAG_END}",
    "embedded": rf"<(?:iframe|video|audio){_TAG_END}",
    "gap": rf"</?(?:{_BREAKING_TAGS}){_TAG_END}",
    "transclusion": r"!\[\[[^\[\]\n]{1,300}+\]\]",
    "wiki_link": r"(?<![\w\])])\[\[(?![\s'\"]|[\d,. ]++\])[^\[\]\n]{1,300}+\]\](?!\()",
    "span": rf"\[(?P<span_text>[^\[\]]{{1,500}}+)\]{_ATTRIBUTES}",
    "reference": r"(?::(?:num|eq)?ref:|\{(?:num)?ref\}|\{eq\})`(?P<target>[^`]{1,200}+)`",
    "markup": rf"""<!--(?:(?!<!--|-->).){{0,5000}}+--> | </?(?:{_INLINE_TAGS}){_TAG_END}
        | \{{:\ ?(?:(?:{_ATTRIBUTE}|toc)\ *+){{1,20}}+\}}
        | (?:(?=\{{\ ?[\#.])|(?<=\))(?=\{{[a-z-]{{3}})){_ATTRIBUTES}
        | (?::(?:(?:eq)?label|cite[tp]?|width|begin_tab):|\{{cite\}})`[^`]{{1,200}}+` | :end_tab:""",
}
_CONSTRUCT = re.compile(
    "|".join(f"(?P<{name}>{form})" for name, form in _CONSTRUCTS.items()), re.DOTALL | re.VERBOSE
)
_PICTURE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|bmp|avif)\b", re.IGNORECASE)


def inline_construct(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\<=![:{":
        return False
    found = _CONSTRUCT.match(state.src, state.pos, state.posMax)
    # While it looks for the end of a link's text, the parser takes any token that opens with [ for a link.
    if found is None or (silent and found[0].startswith("[")):
        return False
    if not silent:
        kind = found.lastgroup or ""
        token = state.push(kind, "", 0)
        token.content = found["target"] if kind == "reference" else found[0]
        if inner := found.groupdict().get(f"{kind}_text"):
            token.children = state.md.inline.parse(inner, state.md, state.env, [])
    state.pos = found.end()
    return True


@dataclass
class InlineText:
    """What a paragraph, heading or cell reads as. Its text has the same line ends as its source."""

    left_out: LeftOut
    marks_code: bool = True  # not in a heading, which is a label
    highlighted: bool = field(default=False, init=False)

    def of(self, parent: Token) -> str:
        return running_text(self._terms(parent.children or []))

    def _terms(self, tokens: list[Token]) -> Iterator[Term]:
        struck = 0
        for token in tokens:
            if token.type in ("s_open", "s_close"):
                self.left_out[STRUCK_OUT] += not struck
                struck += token.nesting
            elif token.type in ("softbreak", "hardbreak"):
                yield Term("\n")
            else:
                term = Term("") if struck else self._term(token)
                yield term
                yield Term("\n" * (token.content.count("\n") - term.text.count("\n")))

    def _term(self, token: Token) -> Term:
        match token.type:
            case "code_inline" if self.marks_code:
                return Term(inline_code(token.content))
            case "typed":
                code = html.unescape(re.sub("</?[a-z]+>", "", token.content))
                return Term(inline_code(code) if self.marks_code else code)
            case "raised":
                is_footnote = re.search(r"\]\(#|href=", token.content)
                return (
                    Term(f"[{self.of(token).strip('[]')}]") if is_footnote else Term(self.of(token), "raised")
                )
            case "lowered":
                return Term(self.of(token), "lowered")
            case "marked" | "tagged" | "span":
                self.highlighted |= token.type != "span"
                return Term(self.of(token))
            case "mathml":
                return Term(
                    " ".join(block.text for block in html_blocks(token.content, self.left_out)), "word"
                )
            case "image":
                self.left_out[PICTURE] += 1
                texts = (self.of(token), str(token.attrs.get("title", "")))
                return Term(" ".join(text for text in dict.fromkeys(texts) if not _is_file_name(text)))
            case "picture" | "embedded" | "transclusion":
                is_picture = token.type == "picture" or _PICTURE_NAME.search(token.content)
                self.left_out[PICTURE if is_picture else EMBEDDED] += 1
                return Term(" ")
            case "wiki_link":
                target, _, alias = token.content[2:-2].partition("|")
                return Term(alias or " > ".join(filter(None, target.partition("#^")[0].split("#"))))
            case "reference":
                return Term(f"({token.content})")
            case "gap" | "markup":
                return Term(" " * (token.type == "gap"))
        return Term(token.content)


def _is_file_name(text: str) -> bool:
    return not text.strip() or bool(_PICTURE_NAME.fullmatch(text[text.rfind(".") :]))
