import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from studybot.runtime.cpu_share import Usage, threads_for
from tests.programs import running


@pytest.mark.parametrize(
    ("own", "idle", "most", "threads"),
    [
        (2.0, 0.0, 2, 2),  # alone
        (1.8, 0.0, 2, 2),  # beside a light program
        (1.5, 0.0, 2, 1),  # sharing a core with a busy one
        (1.0, 1.0, 2, 2),  # which has ended
        (0.2, 0.0, 2, 1),
        (4.0, 3.0, 4, 4),  # a busy hyperthread among eight
        (3.0, 2.0, 8, 5),
    ],
)
def test_torch_gets_the_cores_that_others_leave(own, idle, most, threads):
    assert threads_for(Usage(10, 5, 7), Usage(12, 5 + 2 * own, 7 + 2 * idle), most) == threads


@pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or os.cpu_count() < 2, reason="needs to pin two cores"
)
def test_real_load_brings_the_threads_down():
    pin = f"import os; os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[:2]})\n"
    script = """import torch
torch.set_num_threads(2)
from studybot.runtime.cpu_share import fit_threads_to_load
while torch.get_num_threads() == 2:
    fit_threads_to_load()
print(torch.get_num_threads())"""
    with ExitStack() as busy:
        for _ in range(2):
            busy.enter_context(running([sys.executable, "-c", f"{pin}while True: pass"]))
        done = subprocess.run(
            [sys.executable, "-c", pin + script], capture_output=True, text=True, timeout=120
        )
    assert done.stdout == "1\n", done.stderr
