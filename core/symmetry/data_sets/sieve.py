"""Sort a data set's graphs into classes by ever finer tests, each of which runs only on what still collides.

A partition of the graphs is an array of leaders: for each graph, the number of the first one in its class.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Ints, Mask
from liftlab.core.base.hashing import Hashes, mix
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.progress import report
from liftlab.core.symmetry.bliss import canonical_form
from liftlab.core.symmetry.data_sets.batch import Batch
from liftlab.core.symmetry.data_sets.colouring import (
    colour_counts,
    histogram_hashes,
    next_round,
    refined,
    refined_tuples,
)
from liftlab.core.symmetry.structure import Structure


def split_by_rounds(batches: Sequence[Batch]) -> Iterator[tuple[int, Ints]]:
    """Round 0 of colour refinement and each later round that splits a class of graphs, with the leaders after it."""
    leaders = np.zeros(sum(len(batch.numbers) for batch in batches), dtype=np.int64)
    colours = np.full(len(leaders), -1)  # how many each graph had a round ago
    round_ = 0
    while batches:
        numbers = np.concatenate([batch.numbers for batch in batches])
        report("Colour refinement", f"round {round_:,}: {len(numbers):,} graphs are left")
        finer = numbers[_split(leaders[numbers], np.concatenate([histogram_hashes(batch) for batch in batches]))]
        if round_ == 0 or (finer != leaders[numbers]).any():
            leaders = leaders.copy()
            leaders[numbers] = finer
            yield round_, leaders
        crowded, going = _crowded(leaders), []
        for batch in _only(batches, crowded):
            before, colours[batch.numbers] = colours[batch.numbers], colour_counts(batch)
            if (splitting := colours[batch.numbers] > before).any():
                going.append(next_round(batch.only(splitting)))
        batches, round_ = going, round_ + 1


def split_by_isomorphism(batches: Sequence[Batch], stable: Ints) -> Ints:
    """The leaders of the classes of duplicates, from those of colour refinement.

    Most duplicates are equal once their nodes are sorted by colour. BLISS decides on the forms that remain.
    """
    report("Looking for duplicates")
    batches = [refined(batch) for batch in _only(batches, _crowded(stable))]
    forms = np.zeros(len(stable), dtype=np.uint64)
    for batch in batches:
        forms[batch.numbers] = _sorted_forms(batch)
    equal = _split(stable, forms)
    canonical: dict[bytes, int] = {}
    kinds = np.zeros(len(stable), dtype=np.int64)
    for batch in _only(batches, contested(stable, equal)):
        report("Looking for duplicates", fraction=batch.numbers[0] / len(stable))
        for one in batch.singles():
            _, form = canonical_form(Structure.of(one.colours, one.tails, one.heads, one.marks, one.directed))
            kinds[one.numbers] = canonical.setdefault(form, len(canonical))
    return _split(stable, kinds[equal])


def split_by_tuples(
    batches: Sequence[Batch], leaders: Ints, originals: Ints, k: int, rounds: int | None = None
) -> Ints:
    """Split classes by k-WL, which runs on one of each set of duplicates."""
    hashes = np.zeros(len(leaders), dtype=np.uint64)
    for batch in _only(batches, contested(leaders, originals)):
        for numbers, colours in refined_tuples(batch, k, rounds):
            report(f"{k}-WL on the graphs that collide", fraction=numbers[0] / len(leaders))
            hashes[numbers] = colours.sum(axis=1)
    return _split(leaders, hashes[originals])


def contested(coarse: Ints, fine: Ints) -> Mask:
    """The leaders of the fine classes that share their coarse class with another."""
    leading = fine == np.arange(len(fine))
    shared: Mask = leading & (np.bincount(coarse[leading], minlength=len(fine))[coarse] > 1)
    return shared


def _split(leaders: Ints, keys: NDArray[Any]) -> Ints:
    classes = class_numbers(leaders, keys)
    return representatives(classes)[classes]


def _crowded(leaders: Ints) -> Mask:
    return np.bincount(leaders)[leaders] > 1


def _only(batches: Sequence[Batch], wanted: Mask) -> Iterator[Batch]:
    return (batch.only(kept) for batch in batches if (kept := wanted[batch.numbers]).any())


def _sorted_forms(batch: Batch) -> Hashes:
    """A hash of each graph's edges, with its nodes numbered in the order of their colours."""
    owners = batch.owners
    places = np.empty(len(owners), dtype=np.int64)
    places[np.lexsort((batch.colours, owners))] = np.arange(len(owners)) - batch.starts[owners]
    tails, heads = places[batch.tails], places[batch.heads]
    if not batch.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    forms = np.zeros(len(batch.sizes), dtype=np.uint64)
    np.add.at(forms, owners[batch.tails], mix(tails << 32 | heads) * batch.all_marks)
    return forms
