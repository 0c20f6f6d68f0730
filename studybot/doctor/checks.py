"""The checks that need no torch. None downloads anything, and none names a course file or quotes one."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from studybot.answering.decoder_choice import LARGE_BASE, decoder_for
from studybot.doctor.report import Finding
from studybot.runtime import hub
from studybot.runtime.disk_space import free_disk_space, nearest_existing
from studybot.runtime.download_progress import size_in_words
from studybot.runtime.machine_capacity import total_memory
from studybot.settings import Settings
from studybot.storage.index.store import Store
from studybot.text.counts import counted

# In bytes. The large decoder's download and its converted weights take 8 GB.
_LEAST_DISK, _DISK_FOR_THE_LARGE_DECODER, _LEAST_MEMORY = 0.2e9, 8e9, 1e9


def check_memory(settings: Settings) -> Finding:
    choice, free = decoder_for(settings), psutil.virtual_memory().available
    detail = f"{size_in_words(total_memory())} in all, {size_in_words(min(free, total_memory()))} free."
    if choice.note:
        return Finding(
            status="warning",
            detail=f"{detail} {choice.note}",
            remedy="Ask a larger machine with --server, or name --model small to accept this.",
        )
    runs_the_large_one = choice.base == LARGE_BASE and not settings.engine_url
    unnamed = settings.model_copy(update={"model": None, "adapter": None})
    if runs_the_large_one and decoder_for(unnamed).base != LARGE_BASE:
        detail += " That is too little for the large decoder."
        return Finding(status="failed", detail=detail, remedy="Use --model small.")
    if free < _LEAST_MEMORY:
        return Finding(status="warning", detail=detail, remedy="Close other programs.")
    return Finding(status="ok", detail=detail)


def check_disk(settings: Settings) -> Finding:
    from huggingface_hub.constants import HF_HUB_CACHE

    folders = {"models": Path(HF_HUB_CACHE), "converted weights": hub.weight_cache_folder()}
    if not settings.database_url:
        folders["index"] = settings.index
    free = {use: free_disk_space(folder) for use, folder in folders.items()}
    detail = f"Free: {', '.join(f'{size_in_words(size)} for the {use}' for use, size in free.items())}."
    awaits_the_large_one = LARGE_BASE in _missing_models(settings) and not settings.engine_url
    if min(free.values()) < _LEAST_DISK or (
        awaits_the_large_one and free["models"] < _DISK_FOR_THE_LARGE_DECODER
    ):
        remedy = "Make room (the large decoder takes 8 GB), or choose another disk with HF_HOME or --index."
        return Finding(status="failed", detail=detail, remedy=remedy)
    if locked := [use for use, folder in folders.items() if not os.access(nearest_existing(folder), os.W_OK)]:
        detail += f" Can't write the {' or the '.join(locked)}."
        return Finding(status="warning", detail=detail, remedy="Allow writing, or choose another folder.")
    return Finding(status="ok", detail=detail)


def check_models(settings: Settings) -> Finding:
    if missing := _missing_models(settings):
        return Finding(
            status="failed",
            detail=f"Not downloaded, or not whole: {', '.join(missing)}.",
            remedy="While online, run `studybot index FOLDER` and `studybot ask QUESTION` to fetch them.",
        )
    described = [
        name if Path(name).expanduser().is_dir() else f"{name} at {folder.name[:8]}"
        for name, folder in _model_folders(settings).items()
        if folder
    ]
    return Finding(status="ok", detail=f"{', '.join(described)}.")


def check_index(settings: Settings) -> Finding:
    with Store.of(settings).reading() as view:
        info, counts, skipped = view.info(), view.passage_counts(), view.skipped()
        # Between them, these read every passage's row and the keywords' table.
        view.vectors_after(0)
        view.keyword_matches("question", 1, None)
    detail = (
        f"{counted(len(counts), 'file')}, {counted(sum(counts.values()), 'passage')}, "
        f"{len(skipped)} skipped, format {info.format_version}, "
        f"in {'PostgreSQL' if settings.database_url else 'SQLite'}."
    )
    if not Path(info.folder).is_dir():
        detail += " Its course folder is gone."
        return Finding(
            status="warning", detail=detail, remedy="Run `studybot index FOLDER` on its new place."
        )
    if skipped:
        return Finding(status="warning", detail=detail, remedy="`studybot status` says why each was skipped.")
    return Finding(status="ok", detail=detail)


def embedder_in_use(settings: Settings) -> str:
    with suppress(Exception), Store.of(settings).reading() as view:  # the index's own check tells of faults
        return view.info().embedder
    return settings.embedder or hub.DEFAULT_EMBEDDER


def _model_folders(settings: Settings) -> dict[str, Path | None]:
    decoder = decoder_for(settings).base
    encoders = (embedder_in_use(settings), settings.reranker, hub.DEFAULT_RERANKER)
    own = (
        {} if settings.writer_url else {decoder: hub.local_folder(decoder, weights=not settings.decoder_url)}
    )
    return own | {name: hub.local_folder(name) for name in encoders}


def _missing_models(settings: Settings) -> list[str]:
    return [name for name, folder in _model_folders(settings).items() if folder is None]
