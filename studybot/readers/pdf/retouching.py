"""Makes a photo of a page look like a scan of it."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps

_MOST_TILT, _TILT_STEP = 12, 0.25  # degrees
_MOST_DOTS = 50_000


def evenly_lit(image: Image.Image) -> Image.Image:
    """Dark on white. Tesseract has one threshold for a whole picture, and a shadow would fall below it."""
    image = image.convert("L")
    small = image.reduce(max(1, max(image.size) // 200))
    around = small.filter(ImageFilter.MedianFilter(9)).resize(image.size, Image.Resampling.BILINEAR)
    contrast = np.asarray(image, np.int16) - np.asarray(around, np.int16)
    if (contrast > 60).sum() > (contrast < -60).sum():  # light text on a dark slide
        image, around = ImageOps.invert(image), ImageOps.invert(around)
    lit = 255 * np.asarray(image, np.float32) / np.maximum(np.asarray(around, np.float32), 1)
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def straightened(image: Image.Image) -> Image.Image:
    """By the angle at which the ink gathers most sharply into lines. Tesseract breaks up tilted ones."""
    ys, xs = np.nonzero(np.asarray(image.reduce(max(1, max(image.size) // 800))) < 160)
    if not len(ys):
        return image
    every = len(ys) // _MOST_DOTS + 1

    def sharpness(degrees: float) -> float:
        heights = np.round(ys[::every] - xs[::every] * np.tan(np.radians(degrees))).astype(int)
        return float(np.square(np.bincount(heights - heights.min())).sum())

    tilt = max(map(float, np.arange(-_MOST_TILT, _MOST_TILT + _TILT_STEP, _TILT_STEP)), key=sharpness)
    if abs(tilt) <= _TILT_STEP or sharpness(tilt) < 1.1 * sharpness(0):
        return image
    return image.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
