"""Times one piece of work and checks what it gives."""

import math
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")


def best_seconds(
    label: str, run: Callable[[], Answer], problem_with: Callable[[Answer], str | None], repeats: int
) -> float:
    """The best time of some runs, or NaN if one fails or gives a wrong answer."""
    best = math.inf
    try:
        for _ in range(repeats):
            started = time.perf_counter()
            answer = run()
            best = min(best, time.perf_counter() - started)
            if problem := problem_with(answer):
                raise ValueError(f"wrong answer: {problem}")
    except Exception as error:  # One engine's failure must not cost the others their figures.
        print(f"{label} FAILED: {str(error)[:300]}", file=sys.stderr)
        return math.nan
    print(f"{label}: {best:.3f} s", file=sys.stderr)
    return best
