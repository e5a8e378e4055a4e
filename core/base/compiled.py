"""Run one inner loop as plain Python on small inputs, and compiled by Numba on large ones.

Numba takes about a second to load and several to compile, which a small job should never wait for.
"""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

SMALL = 20_000
"""About how many steps of an inner loop plain Python takes in a tenth of a second."""


class Kernel(Generic[P, R]):
    """A function in the subset of Python that Numba compiles, with the plain functions that it calls.

    `kernel.for_size(steps)(*arguments)` runs it. Integers wrap around silently in both forms.
    """

    defers: ClassVar[bool] = False
    """Set where another process is filling Numba's cache: until then, plain Python beats waiting for the compiler."""

    def __init__(self, function: Callable[P, R], *helpers: Callable[..., object], allocates: bool = True) -> None:
        self._function, self._helpers, self._allocates = function, helpers, allocates
        self._compiled: Callable[P, R] | None = None
        self._steps = 0

    def for_size(self, steps: int) -> Callable[P, R]:
        """The form that answers a job of this many steps soonest. Many small jobs add up to a large one."""
        self._steps += steps
        loading = 0 if "numba" in sys.modules else 3 * SMALL
        small = steps <= SMALL + loading and self._steps <= 10 * SMALL and not self._compiled
        return self.plain if small or (self.defers and steps <= 50 * SMALL and not self._is_cached()) else self.compiled

    def _is_cached(self) -> bool:
        lazy: Any = self.compiled
        code = self._function.__code__
        return bool(lazy.signatures) or any(
            Path(lazy.stats.cache_path).glob(f"*.{code.co_name}-{code.co_firstlineno}.*")
        )

    @property
    def plain(self) -> Callable[P, R]:
        return np.errstate(over="ignore")(self._function)

    @property
    def compiled(self) -> Callable[P, R]:
        if self._compiled is None:
            import numba

            for helper in self._helpers:
                _register(helper)
            self._compiled = numba.njit(cache=True, nogil=True, _nrt=self._allocates)(self._function)
        return self._compiled


def kernel(*helpers: Callable[..., object], allocates: bool = True) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Decorate an inner loop: `@kernel()`, or `@kernel(f, g)` if it calls the plain functions f and g.

    A kernel that makes no arrays can say so, and then passes arrays to its helpers without counting references.
    """
    return lambda function: Kernel(function, *helpers, allocates=allocates)


@cache
def _register(helper: Callable[..., object]) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True)(helper)
