from studybot.types import Hit, Passage, Sentence

SLUICE, GAUGE = "The sluice opens at dawn.", "The gauge logged 12 readings."
QUESTION = "What happens?"


def hit(*texts, highlighted=False, kind="prose"):
    sentences = [Sentence(text=text, highlighted=highlighted, kind=kind) for text in texts]
    return Hit(passage=Passage(source="a", context="Harbour", sentences=sentences), score=5)


def alike(question, passages):
    return [[0] * len(passage.sentences) for passage in passages]
