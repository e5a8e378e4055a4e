"""k-WL on a simplified batch, with each colour a 64-bit hash of what it has seen.

Such a colour means the same in every graph and every run, so graphs can be refined apart and compared afterwards.
A graph stops one round after its last split: that round records how its stable classes see each other. Two graphs
then have the same colours just when k-WL cannot tell them apart.

Users keep the hashes that are made from these colours, so the arithmetic here must never change.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count, product

import numpy as np

from liftlab.core.base.arrays import Ints, Mask
from liftlab.core.base.hashing import Hashes, mix
from liftlab.core.symmetry.data_sets.batch import Batch

STACKED_TUPLES = 200_000
_OWN, _OUT, _IN = mix(np.arange(1, 4)) | np.uint64(1)
_BOTH_WAYS = np.add(_OUT, _IN)
"""An edge counts as an arc each way."""


def next_round(batch: Batch) -> Batch:
    return replace(batch, colours=_next_colours(batch, batch.colours))


def _next_colours(batch: Batch, colours: Hashes) -> Hashes:
    """colour′(v) = mix(own · colour(v) + out · Σ mark · colour(head) + in · Σ mark · colour(tail)), modulo 2^64."""
    seen = colours * _OWN
    if batch.directed:
        outwards, inwards = colours * _OUT, colours * _IN
    else:
        outwards = inwards = colours * _BOTH_WAYS
    for near, far, values in [(batch.tails, batch.heads, outwards), (batch.heads, batch.tails, inwards)]:
        heard = values.take(far)
        np.add.at(seen, near, heard if batch.marks is None else heard * batch.marks)
    return mix(seen)


def histogram_hashes(batch: Batch) -> Hashes:
    """The sum of each graph's colours."""
    running = np.concatenate([np.zeros(1, dtype=np.uint64), np.cumsum(batch.colours)])
    sums: Hashes = running[batch.starts + batch.sizes] - running[batch.starts]
    return sums


def colour_counts(batch: Batch) -> Ints:
    """How many colours each graph has."""
    return _counter(batch)(batch.colours)


def _counter(batch: Batch) -> Callable[[Hashes], Ints]:
    """Counts for any colours of these nodes. The graph's place takes a colour's leading bits, so one sort does it."""
    owners, bits = batch.owners, len(batch.sizes).bit_length()
    places = owners.astype(np.uint64) << np.uint64(64 - bits)

    def counts(colours: Hashes) -> Ints:
        keys = places | colours >> np.uint64(bits)
        keys.sort()
        return batch.sizes - np.bincount(owners[1:][keys[1:] == keys[:-1]], minlength=len(batch.sizes))

    return counts


def refined(batch: Batch, rounds: int | None = None) -> Batch:
    """Colour refinement of each graph until it stops, or for at most so many rounds."""
    return refined_and_going(batch, rounds)[0]


def refined_and_going(batch: Batch, rounds: int | None) -> tuple[Batch, Mask]:
    """The same, with a mark on each graph that has not stopped."""
    colours, counts_of = batch.colours, _counter(batch)
    counts, going = counts_of(colours), np.ones(len(batch.sizes), dtype=np.bool_)
    for _ in _up_to(rounds):
        colours = np.where(going.repeat(batch.sizes), _next_colours(batch, colours), colours)
        before, counts = counts, counts_of(colours)
        going &= counts > before
        if not np.count_nonzero(going):
            break
    return replace(batch, colours=colours), going


def refined_tuples(batch: Batch, k: int, rounds: int | None = None) -> Iterator[tuple[Ints, Hashes]]:
    """The same for k ≥ 2. Gives the numbers of some graphs of one size, with a row of their tuples' colours each."""
    for n in np.unique(batch.sizes).tolist():
        alike = batch.only(batch.sizes == n)
        cuts = np.append(np.arange(0, len(alike.sizes), max(STACKED_TUPLES // max(n**k, 1), 1)), len(alike.sizes))
        for stack in alike.pieces(cuts):
            colours = _isomorphism_types(_pair_marks(stack, n), k)
            going, counts = np.arange(len(colours)), _distinct(colours)
            for _ in _up_to(rounds):
                colours[going] = _next_tuple_round(colours[going])
                before, counts = counts, _distinct(colours[going])
                going, counts = going[counts > before], counts[counts > before]
                if not len(going):
                    break
            yield stack.numbers, colours.reshape(len(colours), n**k)


def _up_to(rounds: int | None) -> Iterable[int]:
    return count() if rounds is None else range(rounds)


def _pair_marks(stack: Batch, n: int) -> Hashes:
    """A matrix for each graph. Links are odd, no link is 0, and the nodes' colours on the diagonal are even."""
    matrices = np.zeros((len(stack.sizes), n, n), dtype=np.uint64)
    graphs = stack.owners[stack.tails]
    tails, heads = stack.tails - n * graphs, stack.heads - n * graphs
    matrices[graphs, tails, heads] = stack.all_marks
    if not stack.directed:
        matrices[graphs, heads, tails] = stack.all_marks
    matrices[:, range(n), range(n)] = stack.colours.reshape(len(matrices), n) << np.uint64(1)
    return matrices


def _isomorphism_types(matrices: Hashes, k: int) -> Hashes:
    """A hash of the k × k entries that a tuple picks from its graph's matrix."""
    nodes = np.indices(matrices.shape[1:2] * k, sparse=True)
    entries = mix(matrices)
    colours = np.zeros(matrices.shape[:1] + matrices.shape[1:2] * k, dtype=np.uint64)
    for i, j in product(range(k), repeat=2):
        colours = mix(colours + entries[:, nodes[i], nodes[j]])
    return colours


def _next_tuple_round(colours: Hashes) -> Hashes:
    """colour′(t) = mix(own · colour(t) + Σ over g of Π over i of mix(colour(t with g at position i) + i))."""
    k = colours.ndim - 1
    operands: list[object] = []
    for i in range(1, k + 1):  # axis 0 is the graph, and g is axis k + 1, last in memory
        values = np.ascontiguousarray(np.moveaxis(mix(colours + np.uint64(i)), i, -1))
        operands += [values, [*range(i), *range(i + 1, k + 2)]]
    return mix(colours * _OWN + np.einsum(*operands, list(range(k + 1))))  # type: ignore[call-overload]


def _distinct(colours: Hashes) -> Ints:
    ordered = np.sort(colours.reshape(len(colours), colours[0].size), axis=1)
    changes: Ints = (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1)
    return changes
