import json
import re
from pathlib import Path

import pytest

from tests.releases import surface
from tests.releases.installation import RELEASE_1, RELEASE_2, restored
from tests.releases.surface import REQUIRED

CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
RECORDED = {one.name: json.loads((one / "surface.json").read_bytes()) for one in (RELEASE_1, RELEASE_2)}


def breaks(recorded, current):
    faults = [f"{part} is gone" for part in recorded if part not in current]
    for part in [part for part in recorded if part in current]:
        before, now = (
            {member.removesuffix(REQUIRED): member.endswith(REQUIRED) for member in members[part]}
            for members in (recorded, current)
        )
        faults += [f"{part}: {name} is gone" for name in before if name not in now]
        for name, is_required in now.items():
            # An old caller never sends a new object, so that may require what it likes.
            parent = name.rpartition(".")[0]
            if is_required and not before.get(name) and (not parent or parent in before):
                faults.append(f"{part}: {name} is now required")
    return faults


def is_announced(fault):
    """A module's command may go, if the changelog has an upgrade step for it."""
    gone = re.search(r": (studybot\.[\w.]+) is gone$", fault)
    return gone and f"`python -m {gone[1]}`" in CHANGELOG.partition("### Upgrade steps")[2]


def breaks_in(area):
    current = getattr(surface, area)()
    return [f"{name}: {fault}" for name, areas in RECORDED.items() for fault in breaks(areas[area], current)]


@pytest.mark.parametrize("area", ["python_names", "commands", "settings", "packaging"])
def test_all_that_was_declared_still_is(area):
    faults = [fault for fault in breaks_in(area) if not is_announced(fault)]
    assert not faults, "; ".join(faults)


@pytest.mark.parametrize("area", ["command_json", "http_api"])
def test_all_that_it_gave_when_run_it_still_gives(area, tmp_path, seeded_base):
    with restored(tmp_path, seeded_base):
        faults = breaks_in(area)
    assert not faults, "; ".join(faults)


@pytest.mark.parametrize(
    ("current", "faults"),
    [
        ({"ask": ["text (required)", "turn", "new", "new.id (required)"], "other": ["x (required)"]}, []),
        ({"ask": ["text", "turn"]}, []),
        ({}, ["ask is gone"]),
        ({"ask": ["text (required)"]}, ["ask: turn is gone"]),
        ({"ask": ["text (required)", "turn (required)"]}, ["ask: turn is now required"]),
        ({"ask": ["text (required)", "turn", "turn.id (required)"]}, ["ask: turn.id is now required"]),
    ],
)
def test_only_losses_and_new_demands_are_breaks(current, faults):
    assert breaks({"ask": ["text (required)", "turn"]}, current) == faults
