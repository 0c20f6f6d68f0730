"""What a benchmark found."""

from studybot.types import Value


class EngineSpeed(Value):
    prefill_tokens_a_second: float
    decoding_tokens_a_second: float  # one token a pass
    answer_seconds: float  # prefill and writing; the median over the questions


class BenchReport(Value):
    processor: str
    device: str
    threads: int
    questions: int
    prompt_tokens: float  # the median
    engines: dict[str, EngineSpeed]
    llama_cpp_flags: list[str] | None
    seconds: dict[str, float]  # medians
    server_megabytes: float  # the most that it held
    conversion_megabytes: float | None = None  # None where the weights are not converted
    ratios: dict[str, float]
    notes: list[str]
