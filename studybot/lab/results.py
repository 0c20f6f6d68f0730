"""What the experiments give. These are the JSON of `studybot lab`, and need no torch."""

from studybot.types import Value

Matrix = list[list[float]]


class Attention(Value):
    model: str
    queries: list[str]
    keys: list[str]
    weights: list[list[Matrix]]  # [layer][head][query][key]


class AnswerAttention(Value):
    answer: str
    tokens: list[str]  # of the passages
    weights: list[Matrix]  # [layer][head][token], the mean over the answer's tokens


class Translation(Value):
    source: str
    expected: str | None
    output: str


class TransformerRun(Value):
    norm: str
    parameters: int
    losses: list[float]
    held_out: int
    accuracy: float  # of the held-out pairs, the share that came out exactly
    translations: list[Translation]
    # For the first translation. A weight that the mask hides is exactly 0, and the mask true.
    attentions: dict[str, Attention]
    masks: dict[str, list[list[bool]]]


class Candidate(Value):
    token: str
    logit: float
    before: float  # its probability at temperature 1, with no cut
    probability: float


class NextToken(Value):
    candidates: list[Candidate]


class Guess(Value):
    token: str
    probability: float


class BertReading(Value):
    tokens: list[str]
    segments: list[int]
    masks: list[list[Guess]]
    follows: float | None  # the probability that the second sentence follows the first


class CacheTiming(Value):
    lengths: list[int]
    cached_ms: list[float]
    uncached_ms: list[float]
