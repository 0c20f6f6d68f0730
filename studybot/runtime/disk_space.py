"""How much room there is for a folder, which need not exist yet."""

import shutil
from pathlib import Path


def nearest_existing(folder: Path) -> Path:
    folder = folder.absolute()
    return next((place for place in (folder, *folder.parents) if place.exists()), folder)


def free_disk_space(folder: Path) -> int:
    """In bytes."""
    return shutil.disk_usage(nearest_existing(folder)).free
