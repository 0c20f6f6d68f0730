import base64
import io

import pytest
from PIL import Image

from tests.readers.samples import read
from tests.viewing.illustrated import CAPTION, deck, illustrated


@pytest.mark.parametrize(
    ("description", "names"),
    [
        ("A cross section", "The sluice · A cross section · Paddle"),
        ("image.png", "The sluice · Paddle"),
        ("A dog\n\nDescription automatically generated", "The sluice · Paddle"),
    ],
)
def test_a_slides_picture_is_found_by_its_authors_words(description, names):
    figures = [block for block in read(deck(description)).blocks if block.location.figure]
    assert [(one.text, one.location.slide, one.location.figure) for one in figures] == [
        (f"[figure] {names}", 1, (0.1, 0.2, 0.5, 0.8))
    ]


def test_a_quote_of_a_figure_gives_its_picture_as_the_slide_shows_it(classrooms):
    figure = {"source": "sluice.pptx", "quote": "[figure] The sluice · A cross section · Paddle"}
    words = {"source": "sluice.pptx", "quote": "Keep it greased."}
    caption = {"source": "trawlers.pdf", "quote": CAPTION}
    with classrooms() as room, illustrated(room):
        headers = {
            "Authorization": f"Bearer {room.new_key('https://a.example')}",
            "Origin": "https://a.example",
        }

        def post(route, body):
            return room.http.post(route, json=body, headers=headers)

        assert post("/v1/view/figure", figure).status_code == 403
        assert not post("/v1/view", figure).json()["has_figure"]
        room.share_files()
        assert [post("/v1/view", body).json()["has_figure"] for body in (figure, words)] == [True, False]
        image = Image.open(io.BytesIO(base64.b64decode(post("/v1/view/figure", figure).json()["picture"])))
        assert [post("/v1/view/figure", body).status_code for body in (words, caption)] == [404, 404]
        (quoted,) = [one for one in post("/v1/view", caption).json()["sentences"] if one["quoted"]]
    assert image.size == (100, 100)
    assert image.convert("RGB").getpixel((95, 50)) == pytest.approx((255, 0, 0), abs=9)
    assert quoted["location"]["figure"] == [0.25, 0.625, 0.75, 0.875]
