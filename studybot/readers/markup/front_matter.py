"""The YAML or TOML at the top of a Markdown file: its title, and the fields that are text for a reader."""

import re
import tomllib
from dataclasses import dataclass, field

import yaml

from studybot.readers.left_out import LeftOut
from studybot.types import Block, Location

_YAML = re.compile(r"---[ \t]*\n{1,3}(?=[\w-]+:|#.*\n[\w-]+:)((?:.*\n){1,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TOML = re.compile(r"\+\+\+[ \t]*\n((?:.*\n){1,200}?)\+\+\+[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^([\w-]+) ?[:=](.*)", re.MULTILINE)
_TEXT_FIELDS = """abstract alias aliases author authors course deadline definition description due instructor
    keywords lecturer source subject subtitle summary tags topic topics"""
_SETTINGS = re.compile(
    r"title|layout|css.*|date|draft|format|output|permalink|slug|theme|thumbnail|toc|type|weight|.*[_-](?:plugin|type)"
    r"|(?:.*_)?u?id|parent_.*|created|modified|updated|publish(?:ed)?|lang|bibliography|jupyter|true|false"
)


@dataclass
class FrontMatter:
    body: str  # with blank lines in the front matter's place, to keep the line numbers
    title: str | None = None
    blocks: list[Block] = field(default_factory=list)


def has_front_matter(text: str) -> bool:
    return bool(_YAML.match(text) or _TOML.match(text))


def split_front_matter(text: str, left_out: LeftOut) -> FrontMatter:
    found = _YAML.match(text) or _TOML.match(text)
    if found is None:
        return FrontMatter(text)
    result = FrontMatter("\n" * found[0].count("\n") + text[found.end() :])
    lines = {re.split("[:=]", line)[0].strip(): at for at, line in enumerate(found[0].split("\n"), 1)}
    for name, value in _fields(found[1], is_toml=found.re is _TOML).items():
        items = value if isinstance(value, list) else [value]
        stated = ", ".join(str(item) for item in items if not isinstance(item, dict | list)).strip()
        if name.lower() == "title":
            result.title = stated
        # Hugo's aliases are old addresses.
        elif name.lower() in _TEXT_FIELDS.split() and stated and not stated.startswith("/"):
            label = "Also called" if name.lower().startswith("alias") else name.capitalize()
            result.blocks.append(Block(text=f"{label}: {stated}", location=Location(line=lines.get(name, 1))))
        elif stated and not (_SETTINGS.fullmatch(name.lower()) or _SETTINGS.fullmatch(stated.lower())):
            left_out["front matter field"] += 1
    return result


def _fields(source: str, is_toml: bool) -> dict[str, object]:
    try:
        # The base loader builds only strings, lists and maps.
        fields = tomllib.loads(source) if is_toml else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):  # most often an unquoted title with a colon in it
        fields = None
    if isinstance(fields, dict):
        return fields
    return {name: value.strip(" \t\"'>|[]") for name, value in _FIELD.findall(source)}
