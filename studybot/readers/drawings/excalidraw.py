"""Excalidraw drawings: texts, arrows and tables, under the label of the frame or rectangle around them."""

from collections import Counter, defaultdict
from itertools import pairwise

from studybot.readers.drawings.arrows import find_links, state_chains
from studybot.readers.drawings.scene import Element, Grid, Scene, Table
from studybot.readers.left_out import EMBEDDED, PICTURE, LeftOut
from studybot.readers.typeset import runs_on
from studybot.text.cleaning import one_line
from studybot.types import Block, Document, Location

_FRAMES = ("frame", "magicframe")
_SHAPES = ("rectangle", "ellipse", "diamond")
_LONGEST_GROUP_LABEL = 60
_WRAPPED_WORDS = 8
_SEARCH_MARGIN = 120  # pixels
_ROW_HEIGHT = 20  # pixels


def is_excalidraw(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") in ("excalidraw", "excalidraw/clipboard")


def read_excalidraw(value: object) -> Document:
    scene = Scene.model_validate(value)
    title = _largest_text(scene)
    unread = {"image": PICTURE, "embeddable": EMBEDDED, "iframe": EMBEDDED}
    left_out = LeftOut(unread[e.type] for e in scene.elements if e.type in unread and not e.is_deleted)
    return Document(
        blocks=_scene_blocks(scene, None),
        title=title.typed_text.split("\n")[0] if title else None,
        warnings=left_out.warnings(),
    )


def _largest_text(scene: Scene) -> Element | None:
    texts = (
        element
        for element in scene.elements
        if any(map(str.isalpha, element.typed_text)) and not element.is_deleted
    )
    return max(texts, key=lambda text: (text.font_size, not text.container_id, -text.y), default=None)


def _scene_blocks(scene: Scene, scene_title: str | None) -> list[Block]:
    blocks = []
    for group, found in _blocks_by_group(scene, scene_title).items():
        location = Location(heading=": ".join(filter(None, [scene_title, group])) or None)
        if heading := group or scene_title:
            blocks.append(Block(text=heading, location=location, kind="heading"))
        blocks += [block.model_copy(update={"location": location}) for block in found]

    # Deleting a pin can leave its subscene behind in the file.
    pins = [(e.custom_data.subcanvas, e.is_deleted) for e in scene.elements if e.custom_data]
    deleted = {pin.scene_id for pin, is_deleted in pins if pin and is_deleted}
    deleted -= {pin.scene_id for pin, is_deleted in pins if pin and not is_deleted}
    for scene_id, subscene in scene.app_state.subscenes.items() if scene.app_state else ():
        if scene_id not in deleted:
            blocks += _scene_blocks(subscene, one_line(subscene.title or "")[:200] or scene_title)
    return blocks


def _blocks_by_group(scene: Scene, scene_title: str | None) -> dict[str | None, list[Block]]:
    elements = [e for e in scene.elements if not e.is_deleted and not _is_table_cell(e)]
    ids = {element.id for element in elements}
    labels: dict[str, str] = {}
    free_texts = []
    for text in (element for element in elements if element.typed_text):
        if text.container_id is not None and text.container_id in ids:
            labels[text.container_id] = one_line(f"{labels.get(text.container_id, '')} {text.typed_text}")
        else:
            free_texts.append(text)
    free_texts = _adopt_overlaid_labels(elements, free_texts, labels)
    shapes = [element for element in elements if element.id in labels and element.type != "arrow"]
    labels |= {text.id: one_line(text.typed_text) for text in free_texts}
    boxes = shapes + free_texts
    links = find_links(elements, labels, boxes)
    stated = {end for link in links for end in (link.arrow, link.source, link.target)}

    title = _largest_text(scene)
    candidates = [text for text in free_texts if text.id not in stated and text is not title]
    enclosures = _enclosures(elements, labels, boxes, candidates)
    stated |= {label.id for _, label in enclosures}
    groups = _groups(elements, enclosures)

    blocks: dict[str | None, list[Block]] = defaultdict(list, {None: []})
    stated_labels = {(labels[box], groups[box]) for box in stated if box in labels} | {(scene_title, None)}
    loose = [e for e in elements if e.id in labels and e.id not in stated]
    loose = [e for e in loose if (labels[e.id], groups[e.id]) not in stated_labels]
    for cluster in _clusters(loose, groups):
        content = "\n".join(_unwrapped(element.typed_text) or labels[element.id] for element in cluster)
        blocks[groups[cluster[0].id]].append(
            Block(text=content, kind="lines" if "\n" in content else "prose")
        )
    chains: dict[str | None, list[str]] = defaultdict(list)
    for group, chain in state_chains(links, labels, groups):
        chains[group].append(chain)
    for group, lines in chains.items():
        blocks[group].append(Block(text="\n".join(lines), kind="lines"))
    for element in elements:
        if element.table:
            blocks[groups[element.id]] += _table_blocks(element.table)
    for _, label in enclosures:
        blocks.setdefault(_group_name(label), [])
    return blocks


def _unwrapped(text: str) -> str:
    """A canvas has no margin, so people break long sentences by hand."""
    pairs = pairwise([*text.split("\n"), ""])
    return "".join(
        line + (" " if len(line.split()) >= _WRAPPED_WORDS and runs_on(line, following) else "\n")
        for line, following in pairs
    )[:-1]


def _is_table_cell(element: Element) -> bool:
    return element.custom_data is not None and element.custom_data.table_cell is not None


def _adopt_overlaid_labels(
    elements: list[Element], texts: list[Element], labels: dict[str, str]
) -> list[Element]:
    """Makes a text that lies alone on a bare shape that shape's label, and returns the other texts."""
    shapes = [e for e in elements if e.type in _SHAPES and e.id not in labels and not e.table]
    grid = Grid(shapes)
    overlaid: dict[str, list[Element]] = defaultdict(list)
    for text in texts:
        shape = min(grid.covering(*text.centre), key=lambda shape: shape.area, default=None)
        if shape and shape.height < 5 * text.height:
            overlaid[shape.id].append(text)
    adopted = {shape: found[0] for shape, found in overlaid.items() if len(found) == 1}
    bound = {end.element_id for e in elements for end in (e.start_binding, e.end_binding) if end}
    adopted = {shape: text for shape, text in adopted.items() if text.id not in bound}
    labels |= {shape: one_line(text.typed_text) for shape, text in adopted.items()}
    adopted_ids = {text.id for text in adopted.values()}
    return [text for text in texts if text.id not in adopted_ids]


def _enclosures(
    elements: list[Element], labels: dict[str, str], boxes: list[Element], texts: list[Element]
) -> list[tuple[Element, Element]]:
    """Each frame, table or rectangle round several boxes, with the element that names it."""
    named = [(frame, frame) for frame in elements if frame.type in _FRAMES and _group_name(frame)]
    bare = [e for e in elements if e.type in ("rectangle", *_FRAMES) and e.id not in labels and not e.name]
    grid = Grid(bare, _SEARCH_MARGIN)
    held = Counter(shape.id for box in boxes for shape in grid.covering(*box.centre))
    best: dict[str, tuple[Element, Element]] = {}
    for text in sorted(texts, key=lambda text: (-text.font_size, text.y)):
        if len(text.typed_text) > _LONGEST_GROUP_LABEL or "\n" in text.typed_text:
            continue
        x, y = text.centre
        below = [
            shape
            for shape in grid.near(x, y)
            if shape.covers(x, shape.y)
            and abs(y - shape.y) <= 1.5 * text.height
            and shape.id not in best
            and (shape.table or held[shape.id] >= 2)
        ]
        if shape := min(below, key=lambda shape: abs(y - shape.y), default=None):
            best[shape.id] = (shape, text)
    return named + list(best.values())


def _group_name(label: Element) -> str:
    return one_line(label.name or label.typed_text)[:200]


def _groups(elements: list[Element], enclosures: list[tuple[Element, Element]]) -> dict[str, str | None]:
    """For each element, the name of the smallest enclosure that holds it."""
    names = {shape.id: _group_name(label) for shape, label in enclosures}
    grid = Grid([shape for shape, _ in enclosures])
    groups = {}
    for element in elements:
        around = (shape for shape in grid.covering(*element.centre) if shape.area >= element.area)
        shape = min(around, key=lambda shape: shape.area, default=None)
        groups[element.id] = names[shape.id] if shape else names.get(element.frame_id or "")
    return groups


def _clusters(elements: list[Element], groups: dict[str, str | None]) -> list[list[Element]]:
    """The elements in reading order, each joined to the one just above it."""
    grid = Grid(elements, _SEARCH_MARGIN)
    clusters: list[list[Element]] = []
    cluster_of: dict[str, list[Element]] = {}
    for element in sorted(elements, key=lambda element: (element.y // _ROW_HEIGHT, element.x)):
        above = (
            cluster_of[other.id]
            for other in grid.near(element.x, element.y)
            if other.id in cluster_of
            and groups[other.id] == groups[element.id]
            and other.x < element.x + element.width
            and element.x < other.x + other.width
            and element.y - (other.y + other.height) < element.font_size
        )
        cluster = cluster_of[element.id] = next(above, [])
        if not cluster:
            clusters.append(cluster)
        cluster.append(element)
    return clusters


def _table_blocks(table: Table) -> list[Block]:
    rows: dict[int, list[str]] = defaultdict(list)
    for cell in sorted(table.cells, key=lambda cell: (cell.row, cell.column)):
        rows[cell.row].append(one_line(cell.text))
    return [
        Block(text=" | ".join(cells), kind="row" if number else "columns")
        for number, cells in enumerate(rows.values())
        if any(cells)
    ]
