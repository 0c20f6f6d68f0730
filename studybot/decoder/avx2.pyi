from typing import Any

from numpy.typing import NDArray

def pack(
    levels: NDArray[Any], packed: NDArray[Any], columns: int, threads: int, /
) -> tuple[float, float]: ...
def multiply(
    x: NDArray[Any],
    packed: NDArray[Any],
    scales: NDArray[Any],
    out: NDArray[Any],
    width: int,
    longest: float,
    threads: int,
    /,
) -> None: ...
