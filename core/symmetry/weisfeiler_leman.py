"""The k-dimensional Weisfeiler–Leman method for k ≥ 2, in the "folklore" numbering.

A tuple's new colour is its old one with the multiset, over all nodes g, of the k colours that come from putting g in
each position. Give each colour a random value for each position, and that multiset becomes a sum of products: a
matrix product for k = 2, and a tensor contraction above. The arithmetic is exact, so equal multisets always agree.
Unequal ones agree by chance, so refinement stops only when enough independent products in a row split nothing: the
final partition is wrong with a probability below 2^-60.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, combinations, count

import numpy as np
from threadpoolctl import ThreadpoolController

from liftlab.core.base.arrays import Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.base.hashing import Hashes
from liftlab.core.base.partition import History, class_numbers
from liftlab.core.errors import InputError
from liftlab.core.limits import TUPLES, WL_DIMENSION
from liftlab.core.progress import report
from liftlab.core.symmetry.splitter import Splitter

CERTAINTY_BITS = 60
CONFIRM_EVERY_ROUND = 4_096
"""Up to this many tuples, each round is held to the same certainty as the last."""
LARGE_CLASSES = 3
"""If classes of pairs have this many members on average, a test of stability is quicker than confirming products."""
THREADS_FROM = 1_200
"""With fewer nodes, the threads of a matrix product lose more by waiting for each other on a busy machine."""


def check_count(name: str, count: object) -> None:
    if not isinstance(count, int | np.integer) or count < 0:
        raise InputError(f"{name} is a whole number from 0, not {count!r}")


def check_tuples(n: int, k: int) -> None:
    """Refuse a k that is no dimension, or whose tuples do not fit."""
    if not isinstance(k, int | np.integer):
        raise InputError(f"k is a whole number, not a {type(k).__name__}")
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
    WL_DIMENSION.check(k, f"{k}-WL")
    if k > 1 and n**k > TUPLES.value:
        nodes = int((TUPLES.value + 0.5) ** (1 / k))
        advice = f"At most {nodes:,} nodes fit at k = {k}, and {n:,} nodes fit up to k = {largest_k(n)}."
        TUPLES.check(n**k, f"{k}-WL on {n:,} nodes", advice)


def largest_k(n: int) -> int:
    """The largest dimension that fits the limits on n nodes."""
    return max(k for k in range(1, WL_DIMENSION.value + 1) if k == 1 or n**k <= TUPLES.value)


def stable_tuple_colours(pair_colours: Ints, k: int) -> Ints:
    """The stable colours of all k-tuples (k ≥ 2), of shape (n,) * k, from an n × n matrix of colours.

    The matrix may be asymmetric. Its diagonal holds the nodes' colours, which never mix with the others.
    """
    return weisfeiler_leman([pair_colours], k).colours.astype(np.int64).reshape((len(pair_colours),) * k)


def weisfeiler_leman(matrices: Sequence[Ints], k: int) -> History:
    """Refine several matrices under one palette. The items are the tuples of each in turn, in lexicographic order."""
    return deque(tuple_rounds(matrices, k), maxlen=1)[0]


def tuple_rounds(matrices: Sequence[Ints], k: int) -> Iterator[History]:
    """The history so far, after round 0 and each round that splits a class. The next round overwrites it."""
    sizes = [len(matrix) for matrix in matrices]
    check_tuples(max(sizes), k)
    splitter = Splitter(_isomorphism_types(matrices, k))
    yield splitter.end_round()

    random, tuples = np.random.default_rng(0), len(splitter.colours)
    for round_ in count(1):
        before = splitter.count
        report(f"{k}-WL", f"round {round_ - 1}: {before:,} classes of tuples")
        # The chances of stopping too early, 2^-bits in each round, add up to less than 2^-CERTAINTY_BITS.
        bits = CERTAINTY_BITS + math.log2(round_ * (round_ + 1))
        needed, quiet = math.ceil(bits / _bits_of_one_product(max(sizes), k)), 0
        tensors = _tensors(splitter.colours.astype(np.intp), sizes, k)
        testable = k == 2 and tuples > max(CONFIRM_EVERY_ROUND, LARGE_CLASSES * before)
        if testable and _is_stable(tensors, before, bits, random):
            return
        while (
            quiet < needed and splitter.count < tuples and (splitter.count == before or tuples <= CONFIRM_EVERY_ROUND)
        ):
            _sift_hashes(tensors, before, random, _tensors(splitter.keys, sizes, k))
            quiet = 0 if splitter.split() else quiet + 1
        if splitter.count == before:
            return
        yield splitter.end_round()


def _tensors(colours: Ints, sizes: Sequence[int], k: int) -> list[Ints]:
    ends = accumulate(n**k for n in sizes)
    return [colours[end - n**k : end].reshape((n,) * k) for n, end in zip(sizes, ends, strict=True)]


def _isomorphism_types(matrices: Sequence[Ints], k: int) -> Ints:
    """Round 0: a tuple's colour says which of its nodes are equal, their colours, and how each two are linked."""
    sizes = [len(matrix) for matrix in matrices]
    entries = _tensors(class_numbers(np.concatenate([matrix.ravel() for matrix in matrices])), sizes, 2)
    columns = [[1 - np.eye(len(matrix), dtype=np.int8) for matrix in entries], entries]
    if not all(np.array_equal(matrix, matrix.T) for matrix in entries):
        columns.append([matrix.T for matrix in entries])
    if len({colour for matrix in entries for colour in matrix.diagonal().tolist()}) > 1:
        columns += [[matrix.diagonal()[:, None] for matrix in entries], [matrix.diagonal() for matrix in entries]]
    types = class_numbers(*(_spread(column, sizes, 2) for column in columns))
    if k == 2:
        return types
    pairs = _tensors(types, sizes, 2)
    colours = np.zeros(sum(n**k for n in sizes), dtype=np.int64)
    for positions in combinations(range(k), 2):
        others = tuple(axis for axis in range(k) if axis not in positions)
        colours = class_numbers(colours, _spread([np.expand_dims(pair, others) for pair in pairs], sizes, k))
    return colours


def _spread(arrays: Sequence[Ints], sizes: Sequence[int], k: int) -> Ints:
    return np.concatenate([np.broadcast_to(a, (n,) * k).ravel() for a, n in zip(arrays, sizes, strict=True)])


def _sift_hashes(tensors: Sequence[Ints], classes: int, random: np.random.Generator, outputs: Sequence[Ints]) -> None:
    """For each tuple, the sum over g of the product over positions i of value[i, colour of the tuple with g at i]."""
    k, n = tensors[0].ndim, max(len(tensor) for tensor in tensors)
    if k == 2:
        left, right = random.integers(-_float_bound(n), _float_bound(n), (2, classes), np.int32).astype(np.float64)
        with _blas().limit(limits=1 if n < THREADS_FROM else None):
            for tensor, output in zip(tensors, outputs, strict=True):
                output[:] = left.take(tensor, mode="wrap") @ right.take(tensor, mode="wrap")
        return
    values = random.bit_generator.random_raw((k, classes)).view(np.int64)
    for tensor, output in zip(tensors, outputs, strict=True):
        operands: list[object] = []
        for i in range(k):  # g is axis k, and comes last in memory so that the inner loop is contiguous
            operands += [values[i].take(np.moveaxis(tensor, i, -1)), [*range(i), *range(i + 1, k + 1)]]
        np.einsum(*operands, list(range(k)), out=output)  # type: ignore[call-overload]


def _is_stable(matrices: Sequence[Ints], classes: int, bits: float, random: np.random.Generator) -> bool:
    """Whether a round of 2-WL would split nothing. It takes n steps for each class, and not for each pair."""
    n = max(len(matrix) for matrix in matrices)
    for _ in range(math.ceil(bits / _bits_of_one_product(n, 3))):
        left, right, probe = (random.bit_generator.random_raw(size) for size in (classes, classes, n))
        entries, agrees = np.zeros(classes, np.uint64), _is_constant_on_classes.for_size(5 * n * n)
        if not all(agrees(matrix, left, right, probe, entries) for matrix in matrices):
            return False
    return True


@kernel()
def _is_constant_on_classes(matrix: Ints, left: Hashes, right: Hashes, probe: Hashes, entries: Hashes) -> bool:
    """Freivalds's test that left[matrix] @ right[matrix].T equals entries[matrix], modulo 2^64.

    An entry that is still 0 is computed at the first pair of its class.
    """
    n = len(matrix)
    row, rights, probed = np.empty(n, np.uint64), np.empty((n, n), np.uint64), np.zeros(n, np.uint64)
    for v in range(n):
        for g in range(n):
            rights[v, g] = right[matrix[v, g]]
        for g in range(n):
            probed[g] += rights[v, g] * probe[v]
    for u in range(n):
        gap = np.uint64(0)
        for g in range(n):
            row[g] = left[matrix[u, g]]
            gap += row[g] * probed[g]
        for v in range(n):
            entry = entries[matrix[u, v]]
            if entry == 0:
                for g in range(n):
                    entry += row[g] * rights[v, g]
                entries[matrix[u, v]] = entry
            gap -= entry * probe[v]
        if gap:
            return False
    return True


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _float_bound(n: int) -> int:
    """The largest magnitude of values whose n products still add up exactly in a float."""
    return math.isqrt(2**53 // max(n, 1))


def _bits_of_one_product(n: int, k: int) -> float:
    """Minus the logarithm of the chance that two different multisets get one hash."""
    if k == 2:
        return math.log2(_float_bound(n))  # Schwartz–Zippel: degree 2, and 2 · bound values
    # Modulo 2^64, a count brings fewer than log n factors of two, and each position a geometric number of them.
    trials = 64 - n.bit_length() + k - 1
    return trials - math.log2(sum(math.comb(trials, successes) for successes in range(k)))
