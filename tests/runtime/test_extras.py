import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("studybot", ["train", "data"], "training"),
        ("studybot.training.large", ["sets", "--out", "heads"], "training"),
        ("studybot", ["export", "out"], "export"),
        ("studybot", ["bench"], "bench"),
    ],
)
def test_a_command_names_the_extra_that_it_lacks(module, arguments, extra):
    without = "import runpy, sys; sys.modules.update(sklearn=None, gguf=None)"
    script = f"{without}; runpy.run_module({module!r}, run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert (done.returncode, f"[{extra}]" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
