import pytest

from tests.releases.installation import restored
from tests.releases.seeded_base import write_seeded_base


@pytest.fixture(scope="session")
def seeded_base(tmp_path_factory, small_base):
    return write_seeded_base(tmp_path_factory.mktemp("seeded"), small_base / "tokenizer.json")


@pytest.fixture
def release_1(request, database, tmp_path, seeded_base):
    """A fresh copy of all that release 1 stored, in each database."""
    url = request.getfixturevalue("postgres_url") if database == "postgres" else None
    with restored(tmp_path, seeded_base, url) as installation:
        yield installation
