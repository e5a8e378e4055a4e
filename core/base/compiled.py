"""Run one inner loop as plain Python on small inputs, and compiled by Numba on large ones.

Numba takes about a second to load and several to compile, which a small job should never wait for.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import Generic, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

PLAIN_STEPS = 100_000
"""About how many steps of an inner loop plain Python takes in the time that Numba takes to load."""


class Kernel(Generic[P, R]):
    """A function in the subset of Python that Numba compiles, with the plain functions that it calls.

    `kernel.for_size(steps)(*arguments)` runs it. Integers wrap around silently in both forms.
    """

    def __init__(self, function: Callable[P, R], *helpers: Callable[..., object], allocates: bool = True) -> None:
        self._function, self._helpers, self._allocates = function, helpers, allocates
        self._work = 0

    def for_size(self, steps: int) -> Callable[P, R]:
        """Plain Python until the work passes one threshold, whether in one job or in a loop over many."""
        self._work += steps
        return self.plain if self._work <= PLAIN_STEPS else self.compiled

    @property
    def plain(self) -> Callable[P, R]:
        return np.errstate(over="ignore")(self._function)

    @cached_property
    def compiled(self) -> Callable[P, R]:
        import numba

        for helper in self._helpers:
            _register(helper)
        function = numba.njit(nogil=True, _nrt=self._allocates)(self._function)
        with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
            function.enable_caching()

        def run(*arguments: P.args, **keywords: P.kwargs) -> object:
            with suppress(OSError):  # the disk is full: the loop is compiled by now, and only its cache is not saved
                return function(*arguments, **keywords)
            return function(*arguments, **keywords)

        return cast(Callable[P, R], run)


def kernel(*helpers: Callable[..., object], allocates: bool = True) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Decorate an inner loop: `@kernel()`, or `@kernel(f, g)` if it calls the plain functions f and g.

    A kernel that makes no arrays can say so, and then passes arrays to its helpers without counting references.
    """
    return lambda function: Kernel(function, *helpers, allocates=allocates)


@cache
def _register(helper: Callable[..., object]) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True)(helper)
