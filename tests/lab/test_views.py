from studybot.lab.results import Attention
from studybot.lab.views import most_telling_head


def test_the_most_telling_head_rests_on_neither_the_first_token_nor_its_own():
    def looking_at(columns):
        return [[float(column == wanted) for column in range(5)] for wanted in columns]

    first, own, before, far = map(looking_at, ([0] * 5, range(5), [0, 0, 1, 2, 3], [0, 0, 0, 1, 2]))
    tokens = list("abcde")
    result = Attention(model="", queries=tokens, keys=tokens, weights=[[first, far], [own, before]])
    assert most_telling_head(result) == (1, 2)
