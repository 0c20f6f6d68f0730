"""Runs every check, whatever becomes of the others."""

import multiprocessing
import os
import platform
import sqlite3
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from studybot.doctor import checks, trials
from studybot.doctor.report import Check, Finding, Report, shareable
from studybot.errors import StudybotError
from studybot.settings import Settings, load_settings

_LIBRARIES = ("studybot", "torch", "transformers", "huggingface-hub", "faiss-cpu", "numpy", "textual", "av")
_REINSTALL = "Install Studybot again in a new virtual environment. If that doesn't help, report this."


def examine(given: dict[str, Any], starting: Callable[[str], None]) -> Report:
    """`given` holds settings from flags, and `starting` is told each check's name."""
    found: dict[str, Finding] = {}

    def run(name: str, check: Callable[[], Finding]) -> None:
        starting(name)
        found[name] = _attempted(check)

    run("settings", partial(_check_settings, given))
    settings = load_settings(**given) if found["settings"].status == "ok" else Settings.model_construct()
    run("device", partial(_in_a_process, partial(trials.try_device, settings)))
    run("memory", partial(checks.check_memory, settings))
    run("disk", partial(checks.check_disk, settings))
    run("models", partial(checks.check_models, settings))
    run("index", partial(checks.check_index, settings))
    if unmet := [
        name for name in ("settings", "device", "memory", "models") if found[name].status == "failed"
    ]:
        found["answer"] = Finding(status="skipped", detail=f"It needs the {' and the '.join(unmet)}.")
    else:
        question = partial(trials.try_a_question, given, checks.embedder_in_use(settings))
        run("answer", partial(_in_a_process, question))
    results = [
        Check(
            name=name,
            status=finding.status,
            detail=shareable(finding.detail, settings),
            remedy=finding.remedy and shareable(finding.remedy, settings),
        )
        for name, finding in found.items()
    ]
    return Report(ok=all(check.status != "failed" for check in results), versions=_versions(), checks=results)


def _check_settings(given: dict[str, Any]) -> Finding:
    names = ", ".join(sorted(load_settings(**given).model_fields_set))
    return Finding(status="ok", detail=f"Set: {names}." if names else "All are at their defaults.")


def _attempted(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except StudybotError as error:
        return Finding(status="failed", detail=error.problem, remedy=error.remedy)
    except Exception as error:  # noqa: BLE001 - an unforeseen fault is what a bug report is for
        cause = str(error).strip().partition("\n")[0][:200]
        return Finding(status="failed", detail=f"{type(error).__name__}: {cause}", remedy=_REINSTALL)


def _in_a_process(trial: Callable[[], Finding]) -> Finding:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(_attempted, trial).result()
        except BrokenExecutor:
            return Finding(
                status="failed",
                detail="The process crashed, or the system killed it.",
                remedy="Close other programs, or try --model small or --device cpu. Report all the output.",
            )


def _versions() -> dict[str, str]:
    versions = {
        "system": f"{platform.platform()}, {os.cpu_count()} cores",
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
    }
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
