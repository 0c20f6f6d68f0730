"""`python -m pytest -p tests.without_models` skips each test at the point where it asks for a model."""

import pytest
from huggingface_hub import constants

from studybot.runtime import hub_download

# These first ask for a model in a process of their own, from which a test can't be skipped.
_NEED_A_MODEL_ELSEWHERE = {"test_a_killed_indexer_leaves_each_file_whole_and_loses_no_work"}


def pytest_runtest_setup(item):
    if item.originalname in _NEED_A_MODEL_ELSEWHERE:
        pytest.skip("needs a model")


@pytest.fixture(scope="session", autouse=True)
def _skipping_what_needs_a_model(tmp_path_factory):
    empty, download = str(tmp_path_factory.mktemp("no models")), hub_download.download

    def skip_or_download(*arguments):
        if empty == constants.HF_HUB_CACHE:  # a test with a hub of its own has a cache of its own
            pytest.skip("needs a model")
        download(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_HUB_CACHE", empty)
        patch.setattr(hub_download, "download", skip_or_download)
        # For the processes that tests start.
        patch.setenv("HF_HUB_CACHE", empty)
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield
