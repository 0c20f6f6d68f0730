"""The parts of an Excalidraw file that carry meaning, and where they lie on the canvas."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

Coordinate = Annotated[float, Field(gt=-1e12, lt=1e12)]


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Binding(_Model):
    element_id: str | None = None


class Cell(_Model):
    row: int
    column: int
    text: str = ""


class Table(_Model):
    cells: list[Cell] = []


class Pin(_Model):
    scene_id: str = ""


class CustomData(_Model):
    table: Table | None = None
    table_cell: object = None
    subcanvas: Pin | None = None


class Element(_Model):
    id: str = ""
    type: str
    x: Coordinate = 0
    y: Coordinate = 0
    width: Coordinate = 0
    height: Coordinate = 0
    is_deleted: bool = False
    text: str = ""
    original_text: str | None = None  # as typed, where `text` is wrapped to fit
    font_size: Coordinate = 20
    name: str | None = None
    container_id: str | None = None
    frame_id: str | None = None
    points: list[tuple[Coordinate, Coordinate]] = []
    start_binding: Binding | None = None
    end_binding: Binding | None = None
    start_arrowhead: str | None = None
    end_arrowhead: str | None = "arrow"
    custom_data: CustomData | None = None

    @property
    def typed_text(self) -> str:
        return (self.original_text or self.text).strip()

    @property
    def table(self) -> Table | None:
        return self.custom_data.table if self.custom_data else None

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def covers(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


class AppState(_Model):
    subscenes: dict[str, "Scene"] = {}


class Scene(_Model):
    title: str | None = None
    elements: list[Element]
    app_state: AppState | None = None


class Grid:
    """Finds the elements around a point in constant time, however large the drawing."""

    CELL_PIXELS = 250
    MAX_CELLS_ACROSS = 24
    MAX_PER_CELL = 60

    def __init__(self, elements: list[Element], margin: float = 0) -> None:
        self._cells: dict[tuple[int, int], list[Element]] = defaultdict(list)
        for element in elements:
            columns = self._span(element.x - margin, element.x + element.width + margin)
            rows = self._span(element.y - margin, element.y + element.height + margin)
            for cell in product(columns, rows):
                if len(self._cells[cell]) < self.MAX_PER_CELL:
                    self._cells[cell].append(element)

    def near(self, x: float, y: float) -> list[Element]:
        return self._cells.get((int(x // self.CELL_PIXELS), int(y // self.CELL_PIXELS)), [])

    def covering(self, x: float, y: float) -> Iterator[Element]:
        return (element for element in self.near(x, y) if element.covers(x, y))

    def _span(self, low: float, high: float) -> range:
        return range(int(low // self.CELL_PIXELS), int(high // self.CELL_PIXELS) + 1)[: self.MAX_CELLS_ACROSS]
