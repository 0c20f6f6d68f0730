"""Finds the file or section that is meant by "lecture 3", "the tides paper" or part of a name."""

import re
from collections import Counter
from collections.abc import Callable

import jellyfish

from studybot.text.words import content_stems, squash, stem, words
from studybot.tutoring.material import Material, Place
from studybot.types import Sentence

_EVERYTHING = {*content_stems("course everything all whole material file note please far")}
_KINDS: dict[str, Callable[[Sentence], object]] = {
    "paper article pdf reading handout": lambda one: one.location.page,
    "lecture video talk recording transcript meeting seminar": lambda one: one.kind == "speech",
    "slide deck presentation": lambda one: one.location.slide,
    "notebook": lambda one: one.location.cell,
    "week chapter lab lesson": lambda one: False,
}
_SIGNS = {word: sign for names, sign in _KINDS.items() for word in content_stems(names)}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {stem(word): str(value) for value, word in enumerate(_COUNTS.split())}
_LEAST_PART, _SUGGESTED, _MENTIONS = 4, 5, 200


def passages_named(name: str, material: Material) -> list[int]:
    """By a file's name or title, else by a heading, else by its kind and part of its name or its subject."""
    places, target = material.places(), _target(name)
    wanted = f" {' '.join(target)} ".replace("  ", " ")
    for labels in (lambda source, context: (source, _title(context)), lambda _, context: (context,)):
        fits = {
            place: any(wanted in f" {' '.join(_terms(label))} " for label in labels(*place))
            for place in {(source, context) for _, source, context in places}
        }
        if ids := [passage_id for passage_id, source, context in places if fits[source, context]]:
            return ids
    sources = _loosely_named(name, places, material)
    return [passage_id for passage_id, source, _ in places if source in sources]


def names_a_file(name: str) -> bool:
    """And not a subject."""
    return bool(_SIGNS.keys() & set(_terms(name))) or bool(re.search(r"\w\.[a-z]{2,5}$", name))


def likeliest_names(name: str, material: Material) -> list[str]:
    sources = dict.fromkeys(source for _, source, _ in material.places())
    ranked = sorted(
        sources, key=lambda source: -jellyfish.jaro_winkler_similarity(squash(name), squash(source))
    )
    return ranked[:_SUGGESTED]


def _loosely_named(name: str, places: list[Place], material: Material) -> set[str]:
    labels = {source: f"{source} {_title(context)}" for _, source, context in places}
    kinds = [term for term in _target(name) if term in _SIGNS]
    parts = [part for part in name.split() if set(_target(part)) - _SIGNS.keys()]
    by_name = {source for source, label in labels.items() if all(_is_part_of(part, label) for part in parts)}
    if kinds:
        by_kind = (_is_of_kind(source, label, kinds, places, material) for source, label in labels.items())
        labels = {source: labels[source] for source, fits in zip(labels, by_kind, strict=True) if fits}
    # A lecture's notes are called the lecture too, but "lecture 3" is not "chapter 3".
    is_numbered = any(term.isdigit() for term in _target(name))
    if named := by_name & labels.keys() or (by_name if parts and not is_numbered else set()):
        return named
    if not kinds or is_numbered:
        return set()
    among = {passage_id: source for passage_id, source, _ in places if source in labels}
    with material.store.reading() as view:
        mentions = [
            Counter(among[at] for at in view.keyword_matches(part, _MENTIONS, among)) for part in parts
        ]
    with_all = [source for source in labels if all(source in counts for counts in mentions)]
    return set(sorted(with_all, key=lambda source: sum(counts[source] for counts in mentions))[-1:])


def _is_of_kind(source: str, label: str, kinds: list[str], places: list[Place], material: Material) -> bool:
    if set(kinds) & set(_terms(label)) or (kinds == ["paper"] and source.endswith(".tex")):
        return True
    ids = [passage_id for passage_id, own, _ in places if own == source]
    with material.store.reading() as view:
        (middle,) = view.passages([ids[len(ids) // 2]])
    return any(_SIGNS[kind](sentence) for kind in kinds for sentence in middle.sentences)


def _is_part_of(part: str, label: str) -> bool:
    """A word of it, a few of its letters in a row, or its initials."""
    if set(_terms(part)) <= set(_terms(label)):
        return True
    letters, spaced = squash(part), re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
    initials = "".join(word[0] for word in words(spaced))
    return len(letters) >= _LEAST_PART and not letters.isdigit() and letters in f"{squash(label)} {initials}"


def _title(context: str) -> str:
    return context.partition(" › ")[0]


def _target(name: str) -> list[str]:
    return [term for term in _terms(name) if term not in _EVERYTHING]


def _terms(text: str) -> list[str]:
    stems = content_stems(re.sub(r"(?<=\d)\.(?=\d)", " ", text))
    return [_DIGITS.get(term) or (term.lstrip("0") or "0" if term.isdigit() else term) for term in stems]
