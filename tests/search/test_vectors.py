import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from studybot.search import vectors
from tests.programs import missing

# As on a Mac: torch has started one copy of libomp, and FAISS is linked to another.
BESIDE_TWO_COPIES = """
import ctypes, os, sys
import numpy as np
from studybot.search import vectors

ctypes.CDLL(sys.argv[1]).omp_get_max_threads()
ctypes.CDLL(sys.argv[2], os.RTLD_GLOBAL)
sys.platform = sys.argv[3]
table = vectors._new_table(3)
table.add(np.arange(3), np.eye(3, dtype="f4"))
table.remove(np.array([0]))
print(table.nearest(np.array([0, 0, 1], "f4"), 1, np.array([1, 2])), "faiss" in sys.modules)
"""


@pytest.mark.parametrize("platform", sorted({sys.platform, "darwin"}))
def test_search_is_exact_after_adding_and_removing(platform, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        table = vectors._new_table(16)
    stored, ids = np.random.default_rng(0).normal(size=(200, 16)).astype("f4"), np.arange(200) * 3
    table.add(ids[:150], stored[:150])
    table.remove(ids[:50])
    table.add(ids[150:], stored[150:])
    best_first = sorted(ids[50:], key=lambda one: -float(stored[one // 3] @ stored[0]))
    assert [*table.nearest(stored[0], 10, None)] == best_first[:10]
    assert [*table.nearest(stored[0], 10, ids[48:53])] == [one for one in best_first if one in ids[50:53]]
    assert [*table.nearest(stored[0], 10, ids[:0])] == []


@pytest.fixture
def libomp():
    beside_programs = (Path(folder).with_name("lib") for folder in os.get_exec_path() if Path(folder).name)
    found = [folder / "libomp.so" for folder in beside_programs if (folder / "libomp.so").is_file()]
    return found[0] if found else missing("LLVM's libomp.so")


def test_a_mac_never_starts_a_second_libomp(libomp, tmp_path):
    copies = [shutil.copyfile(libomp, tmp_path / name) for name in ("torch-omp.so", "faiss-omp.so")]
    unforgiving = {name: value for name, value in os.environ.items() if not name.startswith("KMP_")}

    def search_as_on(platform):
        command = [sys.executable, "-c", BESIDE_TWO_COPIES, *copies, platform]
        return subprocess.run(command, capture_output=True, text=True, env=unforgiving, check=False)

    assert "OMP: Error #15" in search_as_on("linux").stderr  # so the fault is there to be avoided
    done = search_as_on("darwin")
    assert (done.returncode, done.stdout) == (0, "[2] False\n")
