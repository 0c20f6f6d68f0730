"""Photos and scans of pages or slides, as picture files. Needs the `ocr` extra."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from studybot.errors import UnreadableFileError
from studybot.readers.pdf.document import document_of
from studybot.readers.pdf.recognition import LONGEST_SIDE, SECONDS_TO_RECOGNISE, missing_for_ocr, recognised
from studybot.readers.worker import GoingOn, in_worker
from studybot.types import Document

if TYPE_CHECKING:
    from PIL.Image import Image

_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}|\x00...ftyp(?:hei[cx]|mif1|avif)",
    re.DOTALL,
)
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP", "HEIF", "AVIF")
_SHORTEST_SIDE = 1600  # pixels, of the longer side: Tesseract misreads the small letters of a screenshot
_PAGE_POINTS = 800  # a picture is measured as a page of about this length


def is_picture(data: bytes) -> bool:
    return _SIGNATURE.match(data) is not None


def read_picture(data: bytes) -> Document:
    if remedy := missing_for_ocr():
        raise UnreadableFileError("The file is an image.", remedy)
    return in_worker(f"{__name__}:load_picture", data)


def load_picture(going_on: GoingOn, data: bytes) -> Document:
    """Runs in the worker process."""
    pages = [recognised(image, max(image.size) / _PAGE_POINTS) for image in _pages(data, going_on)]
    if not any(page.lines for page in pages):
        raise UnreadableFileError(
            "The image has no text that can be made out.",
            "If it has some, take it again, sharp and straight on. If not, list it in .studybotignore.",
        )
    return document_of(pages, "", None)


def _pages(data: bytes, going_on: GoingOn) -> Iterator["Image"]:
    import pi_heif
    from PIL import Image, ImageOps

    pi_heif.register_heif_opener()
    Image.init()
    try:
        with Image.open(io.BytesIO(data), formats=[name for name in _FORMATS if name in Image.OPEN]) as file:
            count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1  # other frames are no pages
            for index in range(count):
                going_on(index / count, SECONDS_TO_RECOGNISE)
                file.seek(index)
                yield _sized(_on_white(ImageOps.exif_transpose(file)))
    except Image.DecompressionBombError as error:
        raise UnreadableFileError("The image has too many pixels.", "Save a smaller copy.") from error
    except (OSError, SyntaxError, EOFError, ValueError) as error:  # Pillow raises each for a damaged file
        raise UnreadableFileError(
            "The image is damaged or truncated.", "Download or export it again."
        ) from error


def _on_white(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith("I;16"):
        return image.point(lambda level: level / 256).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("L")


def _sized(image: "Image") -> "Image":
    from PIL import Image, ImageOps

    side = min(LONGEST_SIDE, max(_SHORTEST_SIDE, *image.size))
    return ImageOps.scale(image, min(3, side / max(image.size)), Image.Resampling.LANCZOS)
