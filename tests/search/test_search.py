import json
from types import SimpleNamespace

import pytest

from studybot import Assistant, StudybotError
from studybot.search.searcher import Searcher, fuse
from studybot.storage.databases.locations import INDEX_FILE
from studybot.storage.index.store import Store
from studybot.types import Passage, Sentence


def test_a_paraphrase_finds_its_passage(assistant):
    results = assistant.search("what fraction of words get hidden when pretraining bert", k=3)
    assert results[0].source == "bert-notes.md"
    assert "15" in results[0].text
    assert [result.score for result in results] == sorted((result.score for result in results), reverse=True)


def test_filters_narrow_a_search(assistant):
    spoken = assistant.search("attention", sources=["*.VTT"])
    assert {result.source for result in spoken} == {"lecture-03.vtt"}
    assert all(result.location.seconds is not None and result.location.speaker for result in spoken)
    marked = assistant.search("attention", highlights=True)
    assert {(result.source, result.highlighted) for result in marked} == {("highlights.json", True)}
    assert assistant.search("attention", sources=["nothing*"]) == []


@pytest.mark.parametrize("marked", ["a.txt", "b.txt"])
def test_a_highlight_wins_a_near_tie_and_no_more(marked, course, tmp_path):
    fact = "Bees dance to show the way to flowers."
    box = {"x1": 0, "y1": 0, "x2": 9, "y2": 9, "width": 99, "height": 99, "pageNumber": 1}
    highlights = json.dumps(
        [{"id": "1", "position": {"boundingRect": box, "rects": []}, "content": {"text": fact}}]
    )
    files = {f"{name}/1.txt": highlights if name == marked else fact for name in ("a.txt", "b.txt")}
    assistant = Assistant(tmp_path / "index")
    assistant.index(course(files | {"wasps.txt": "Wasps build their nests of paper."}))
    assert assistant.search("why do bees dance")[0].source == f"{marked}/1.txt"
    assert assistant.search("what are wasp nests made of")[0].source == "wasps.txt"


@pytest.mark.parametrize(
    "query", ['mask" OR "', "NEAR(mask AND) NOT *", "mask'; DROP TABLE passage; --", "mask\0\ud800", "the"]
)
def test_a_query_is_only_text(assistant, query):
    assert len(assistant.search(query, k=2)) == 2


@pytest.mark.parametrize("k", [0, 51])
def test_k_has_limits(assistant, k):
    with pytest.raises(StudybotError, match="1 to 50"):
        assistant.search("mask", k=k)


def test_in_a_large_index_the_rarest_words_are_the_ones_scored(course, tmp_path, monkeypatch):
    files = {f"{n}.txt": f"Bees visit flower {n}." for n in range(4)} | {"rare.txt": "Wasps hunt."}
    Assistant(tmp_path / "index").index(course(files))
    with Store.in_file(tmp_path / "index" / INDEX_FILE).reading() as view:
        assert len(view.keyword_matches("bees wasps", 9, None)) == 5
        monkeypatch.setattr("studybot.storage.index.keywords._MOST_SCORED", 3)
        [found] = view.passages(view.keyword_matches("bees wasps", 9, None))
        assert found.source == "rare.txt"
        assert len(view.keyword_matches("bees wasps", 9, view.passage_ids())) == 5


def test_fusion_favours_what_both_rankings_hold():
    assert fuse([[1, 2, 3], [4, 3, 5]])[0] == 3


def test_the_embedder_has_a_say_in_what_is_read_first():
    def order(*scores):
        reranker = SimpleNamespace(scores=lambda *_: scores)
        passages = [
            Passage(source=str(at), context="", sentences=[Sentence(text="A.")]) for at in range(len(scores))
        ]
        return [int(hit.passage.source) for hit in Searcher(None, None, reranker).rerank("", passages)]

    assert order(5, 0, 0, 0, 0, 0, 6)[:2] == [0, 6]
    assert order(5, 6, 0)[:2] == [1, 0]
