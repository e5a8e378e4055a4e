"""Colour refinement (1-WL) in the textbook's synchronous rounds, in time O((n + m) log n).

A round looks only at the links of the classes born in the round before. As the largest part of a split class keeps
its number, a node is in a newborn class at most log n times. A node's multiset of neighbours is summed up as a 64-bit
hash. A collision could only leave two nodes together, so the result is checked with fresh hashes, which a partition
that is not equitable passes with a probability below 2^-60.
"""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.compiled import kernel
from liftlab.core.graphs.graph import Ints
from liftlab.core.progress import report
from liftlab.core.symmetry.partition import History, classify
from liftlab.core.symmetry.structure import Structure


def colour_refinement(structure: Structure) -> History:
    """The rounds that lead to the coarsest equitable partition below the structure's colours."""
    report("Colour refinement", f"{structure.n:,} nodes")
    rows = structure.rows
    size = structure.n + len(rows[1])
    for attempt in count():
        seed, check = np.random.SeedSequence(attempt).generate_state(2, np.uint64)
        history = History(*_refine.for_size(size)(*rows, structure.colours.astype(np.int32), seed))
        if _is_equitable.for_size(size)(*rows, history.colours, history.classes, check):
            break
    return history


def refine_matrix(
    rows: Ints, columns: Ints, entries: NDArray[Any], row_colours: NDArray[Any], column_colours: NDArray[Any]
) -> tuple[Ints, Ints]:
    """The coarsest equitable classes of the rows and of the columns of a sparse matrix, each numbered from 0.

    Entries act as colours: they are compared, never added up.
    """
    height = len(row_colours)
    colours = np.concatenate([2 * classify(row_colours), 2 * classify(column_colours) + 1])
    stable = colour_refinement(Structure.of(colours, rows, columns + height, entries)).colours
    return classify(stable[:height]), classify(stable[height:])


def _mix(value: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel(_mix)
def _refine(starts: Ints, others: Ints, labels: Ints, colour: Ints, seed: np.uint64) -> tuple[Ints, Ints, Ints]:
    n, labelled = len(colour), len(labels) > 0
    # Class c is members[first[c] : first[c] + size[c]], and members[place[v]] is v.
    members, place = np.empty(n, np.int32), np.empty(n, np.int32)
    first, size, parent = np.zeros(n + 1, np.int32), np.zeros(n + 1, np.int32), np.empty(n, np.int32)
    classes = 0
    for v in range(n):
        place[v] = size[colour[v]]
        size[colour[v]] += 1
        classes = max(classes, colour[v] + 1)
    for c in range(classes):
        first[c + 1], parent[c] = first[c] + size[c], c
    for v in range(n):
        place[v] += first[colour[v]]
        members[place[v]] = v

    total, touched, part_of = np.zeros(n, np.uint64), np.empty(n + 1, np.int32), np.empty(n, np.int32)
    part_total, part_class = np.empty(n, np.uint64), np.empty(n, np.int32)
    part_size, part_end, largest = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    table, counts = np.empty(4 * n + 4, np.int32), np.empty(n + 1, np.int32)
    newborn, rounds = 0, 0
    while newborn < classes:
        counts[rounds] = classes
        rounds += 1
        if classes == n:
            break

        # Every newborn class adds its hash to its neighbours. Hashes lie in [1, 2^64), and a total of 0 is untouched.
        reached = 0
        for c in range(newborn, classes):
            value = salt = _mix(seed + np.uint64(c))
            for i in range(first[c], first[c] + size[c]):
                v = members[i]
                for link in range(starts[v], starts[v + 1]):
                    if labelled:
                        value = _mix(salt + np.uint64(labels[link]))
                    u = others[link]
                    touched[reached] = u
                    reached += total[u] == 0 and reached < n
                    total[u] += value
        newborn = classes

        # The touched nodes of one class with one total make a part.
        slots, parts, moving = 4, 0, 0
        while slots < 2 * reached:
            slots *= 2
        for slot in range(slots):
            table[slot] = -1
        for i in range(reached):
            u = touched[i]
            c, key = colour[u], total[u]
            total[u] = 0
            if size[c] == 1:
                continue
            slot = np.int64(_mix(key + np.uint64(c)) & np.uint64(slots - 1))
            while table[slot] >= 0 and (part_total[table[slot]] != key or part_class[table[slot]] != c):
                slot = (slot + 1) & (slots - 1)
            if table[slot] < 0:
                table[slot] = largest[c] = parts
                part_total[parts], part_class[parts], part_size[parts] = key, c, 0
                parts += 1
            part_size[table[slot]] += 1
            touched[moving], part_of[moving] = u, table[slot]
            moving += 1

        # Parts move to the end of their class, which leaves its untouched rest in front.
        for p in range(parts):
            c = part_class[p]
            part_end[p] = first[c] + size[c]
            size[c] -= part_size[p]
            if part_size[p] > part_size[largest[c]]:
                largest[c] = p
        for i in range(moving):
            u, p = touched[i], part_of[i]
            part_end[p] -= 1
            v = members[part_end[p]]
            members[place[u]], place[v] = v, place[u]
            members[part_end[p]], place[u] = u, part_end[p]

        # All parts become classes, except that the largest trades places with a smaller rest.
        for p in range(parts):
            c, begin, length = part_class[p], part_end[p], part_size[p]
            if largest[c] == p and length > size[c]:
                begin, length, first[c], size[c] = first[c], size[c], begin, length
            if length > 0:
                first[classes], size[classes], parent[classes] = begin, length, c
                for i in range(begin, begin + length):
                    colour[members[i]] = classes
                classes += 1
    if n == 0:
        counts[0], rounds = 0, 1
    return colour, parent[:classes].copy(), counts[:rounds].copy()


@kernel(_mix)
def _is_equitable(starts: Ints, others: Ints, labels: Ints, colour: Ints, classes: int, seed: np.uint64) -> bool:
    """Whether the nodes of each class have equal neighbourhoods, under a hash of 128 bits."""
    size = np.zeros(classes, np.int32)
    for v in range(len(colour)):
        size[colour[v]] += 1
    expected = np.empty((classes, 2), np.uint64)
    for v in range(len(colour)):
        c = colour[v]
        if size[c] == 1:
            continue
        low = high = np.uint64(0)
        for link in range(starts[v], starts[v + 1]):
            label = np.uint64(labels[link] if len(labels) else 0)
            value = _mix(seed + (np.uint64(colour[others[link]]) << np.uint64(32)) + label)
            low += value
            high += _mix(value)
        if size[c] > 0:
            size[c], expected[c, 0], expected[c, 1] = 0, low, high
        elif expected[c, 0] != low or expected[c, 1] != high:
            return False
    return True
