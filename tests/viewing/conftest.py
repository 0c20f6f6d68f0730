from tests.classroom import classrooms  # noqa: F401 (a fixture)
