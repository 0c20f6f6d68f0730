import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from studybot_tui.open_course import OpenCourse

from studybot.answering import own_engine
from studybot.api.courses import open_courses
from studybot.client import Client
from studybot.settings import load_settings


@pytest.fixture
def decoders_loaded(monkeypatch):
    loaded, load = [], own_engine.load_fastest

    def noting(*arguments):
        loaded.append(load(*arguments))
        return loaded[-1]

    monkeypatch.setattr(own_engine, "load_fastest", noting)
    return loaded


def test_a_servers_courses_share_one_decoder_even_if_they_load_at_once(
    sample_index, tiny_base, tmp_path, decoders_loaded
):
    other = shutil.copytree(sample_index, tmp_path / "other")
    courses = open_courses(load_settings(index=sample_index, courses={"other": other}, model=str(tiny_base)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda course: course.assistant.load(), courses.values()))
    assert (len(courses), len(decoders_loaded)) == (2, 1)


def test_the_lab_uses_the_decoder_that_answers(sample_index, tiny_base, decoders_loaded):
    course = OpenCourse(Client(index=sample_index, model=str(tiny_base)))
    course.client.load()
    assert course.experiments().attention("Bees dance.", in_bert=False).weights
    assert len(decoders_loaded) == 1
