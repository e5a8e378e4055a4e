"""The k-dimensional Weisfeiler–Leman method for k ≥ 2, in the "folklore" numbering.

A tuple's new colour is its old one with the multiset, over all nodes g, of the k colours that come from putting g in
each position. Give each colour a random value for each position, and that multiset becomes a sum of products: a
matrix product for k = 2, and a tensor contraction above. The arithmetic is exact, so equal multisets always agree.
Unequal ones agree by chance, so refinement stops only when enough independent products in a row split nothing: the
final partition is wrong with a probability below 2^-60.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, count

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Ints
from liftlab.core.limits import TUPLES, WL_DIMENSION
from liftlab.core.progress import report
from liftlab.core.symmetry.partition import History, classify, split

CERTAINTY_BITS = 60
CONFIRM_EVERY_ROUND = 20_000
"""Up to this many tuples, each round is held to the same certainty as the last."""


def check_tuples(n: int, k: int) -> None:
    """Refuse a k that is no dimension, or whose tuples do not fit."""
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
    return weisfeiler_leman([pair_colours], k).colours.reshape((len(pair_colours),) * k)


def weisfeiler_leman(matrices: Sequence[Ints], k: int) -> History:
    """Refine several matrices under one palette. The items are the tuples of each in turn, in lexicographic order."""
    parents = []
    for colours, born in tuple_rounds(matrices, k):  # noqa: B007 (the last colours are the result)
        parents.append(born)
    return History(colours, np.concatenate(parents), np.cumsum([len(born) for born in parents]))


def tuple_rounds(matrices: Sequence[Ints], k: int, every_round: bool = True) -> Iterator[tuple[Ints, Ints]]:
    """For round 0 and each round that splits a class: all tuples' colours, and the parents of the new classes."""
    sizes = [len(matrix) for matrix in matrices]
    check_tuples(max(sizes), k)
    colours = _isomorphism_types(matrices, k)
    classes = int(colours.max(initial=-1)) + 1
    yield colours, np.arange(classes)

    random = np.random.default_rng(0)
    thorough = every_round and len(colours) <= CONFIRM_EVERY_ROUND
    for round_ in count(1):
        report(f"{k}-WL", f"round {round_ - 1}: {classes:,} classes of tuples")
        # The chances of stopping too early, 2^-bits in each round, add up to less than 2^-CERTAINTY_BITS.
        bits = CERTAINTY_BITS + math.log2(round_ * (round_ + 1))
        needed, quiet = math.ceil(bits / _bits_of_one_product(max(sizes), k)), 0
        tensors, before = _tensors(colours, sizes, k), classes
        parents: list[Ints] = []
        while quiet < needed and classes < len(colours) and (thorough or classes == before):
            keys = _sift_hashes(tensors, before, random)
            if _constant_on_classes(keys, colours, classes):
                quiet += 1
            else:
                colours, born = split(colours, classes, keys ^ (keys >> 32))
                parents.append(born)
                classes, quiet = classes + len(born), 0
        if classes == before:
            return
        yield colours, np.concatenate(parents)


def _tensors(colours: Ints, sizes: Sequence[int], k: int) -> list[Ints]:
    ends = np.cumsum([n**k for n in sizes]).tolist()
    return [colours[end - n**k : end].reshape((n,) * k) for n, end in zip(sizes, ends, strict=True)]


def _isomorphism_types(matrices: Sequence[Ints], k: int) -> Ints:
    """Round 0: a tuple's colour says which of its nodes are equal, their colours, and how each two are linked."""
    sizes = [len(matrix) for matrix in matrices]
    entries = _tensors(classify(np.concatenate([matrix.ravel() for matrix in matrices])), sizes, 2)
    columns = [
        (2 * matrix + np.eye(len(matrix), dtype=np.int64), matrix.T, matrix.diagonal()[:, None], matrix.diagonal())
        for matrix in entries
    ]
    types = classify(*(_spread(column, sizes, 2) for column in zip(*columns, strict=True)))
    if k == 2:
        return types
    pairs = _tensors(types, sizes, 2)
    colours = np.zeros(sum(n**k for n in sizes), dtype=np.int64)
    for positions in combinations(range(k), 2):
        others = tuple(axis for axis in range(k) if axis not in positions)
        colours = classify(colours, _spread([np.expand_dims(pair, others) for pair in pairs], sizes, k))
    return colours


def _spread(arrays: Sequence[Ints], sizes: Sequence[int], k: int) -> Ints:
    return np.concatenate([np.broadcast_to(a, (n,) * k).ravel() for a, n in zip(arrays, sizes, strict=True)])


def _sift_hashes(tensors: Sequence[Ints], classes: int, random: np.random.Generator) -> Ints:
    """For each tuple, the sum over g of the product over positions i of value[i, colour of the tuple with g at i]."""
    k = tensors[0].ndim
    if k == 2:
        bound = _float_bound(max(len(tensor) for tensor in tensors))
        left, right = random.integers(-bound, bound, (2, classes), dtype=np.int32).astype(np.float64)
        return np.concatenate([(left.take(t) @ right.take(t)).ravel() for t in tensors]).astype(np.int64)
    values = random.bit_generator.random_raw((k, classes))
    hashes = []
    for tensor in tensors:
        operands: list[object] = []
        for i in range(k):  # g is axis k, and comes last in memory so that the inner loop is contiguous
            operands += [values[i].take(np.moveaxis(tensor, i, -1)), [*range(i), *range(i + 1, k + 1)]]
        hashes.append(np.einsum(*operands, list(range(k))).ravel())  # type: ignore[call-overload]
    return np.concatenate(hashes).view(np.int64)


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


def _constant_on_classes(keys: Ints, colours: Ints, classes: int) -> bool:
    one_of_each = np.empty(classes, dtype=np.int64)
    one_of_each[colours] = keys
    return bool((one_of_each.take(colours) == keys).all())
