from functools import partial

import pytest

from tests.releases.installation import RELEASE_1, RELEASE_2, restored
from tests.releases.seeded_base import write_seeded_base


@pytest.fixture(scope="session")
def seeded_base(tmp_path_factory, small_base):
    return write_seeded_base(tmp_path_factory.mktemp("seeded"), small_base / "tokenizer.json")


@pytest.fixture
def restore(request, database, tmp_path, seeded_base):
    """A fresh copy of all that a release stored, in each database."""
    url = request.getfixturevalue("postgres_url") if database == "postgres" else None
    return partial(restored, tmp_path, seeded_base, url)


@pytest.fixture
def release_1(restore):
    with restore(RELEASE_1) as installation:
        yield installation


@pytest.fixture
def release_2(restore):
    with restore(RELEASE_2) as installation:
        yield installation
