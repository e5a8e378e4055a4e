"""The inner loops of colour refinement, in the subset of Python that Numba compiles.

A node's multiset of neighbours is summed up as a 64-bit hash, its total. A round finds the totals, groups the nodes of
one class with one total into parts, and makes classes of the parts.
"""

from typing import NamedTuple, TypeAlias, cast

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.base.hashing import Hashes
from liftlab.core.symmetry.structure import Rows, Unsigned

Hash: TypeAlias = np.uint64

_int = cast(type[int], np.int64)
"""Numba's `int` would leave an unsigned number unsigned, and its sum with a signed one is a float."""

SWEEP = 3
"""After a round that moved one node in this many, one pass over all links is quicker than following theirs."""


class Classes(NamedTuple):
    colour: Unsigned
    size: Unsigned
    parent: Unsigned
    pool: Unsigned
    """pool[first[c] : last[c]] holds the nodes of class c, and some that have left it since."""
    first: Unsigned
    last: Unsigned
    largest: Unsigned
    """Each class's largest part in this round."""

    @classmethod
    def of(cls, colours: Ints) -> "Classes":
        n = len(colours)
        block = np.empty((8, n), np.uint32)
        size, parent, first, last, largest = block[:5]
        sizes = np.bincount(colours)
        size[: len(sizes)], parent[: len(sizes)] = sizes, np.arange(len(sizes))
        return cls(colours.astype(np.uint32), size, parent, block[5:].ravel(), first, last, largest)


class Round(NamedTuple):
    """Scratch space. The first three fields are about the touched nodes, and the next three about the parts."""

    touched: Unsigned
    part_of: Unsigned
    total: Hashes
    part_total: Hashes
    part_class: Unsigned
    part_size: Unsigned
    table: Unsigned
    sums: Hashes

    @classmethod
    def of(cls, n: int, links: int) -> "Round":
        """In one block, since fresh pages for many separate arrays can cost as much as the rounds."""
        block = np.empty(6 * n + 5 + links, np.uint64)
        total, part_total, sums = block[:n], block[n : 2 * n], block[6 * n + 4 :]
        halves = block[2 * n : 6 * n + 4].view(np.uint32).reshape(8, n + 1)
        touched, part_of, part_class, part_size = halves[:4]
        total[:] = 0
        return cls(touched, part_of, total, part_total, part_class, part_size, halves[4:].ravel(), sums)


def _mix(value: Hash) -> Hash:
    """The finaliser of SplitMix64."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


def _link_hash(value: Hash, labels: Unsigned, link: int) -> Hash:
    """What a link adds to a total. The class at its other end comes hashed, so no label can make up for a class."""
    return _mix(value + np.uint64(labels[link])) if len(labels) else value


def _touch_crowded(classes: Classes, round_: Round) -> int:
    """Touch each node that is not alone in its class, and return how many there are."""
    reached = 0
    for v in range(len(classes.colour)):
        round_.touched[reached] = v
        reached += int(classes.size[classes.colour[v]] > 1)
    return reached


def _sweep(rows: Rows, classes: Classes, count: int, round_: Round, seed: Hash) -> int:
    """The same, with their totals."""
    (starts, others, labels), values, sums = rows, round_.part_total, round_.sums
    reached = _touch_crowded(classes, round_)
    if count == 1 and len(labels) == 0:
        for u in range(reached):
            round_.total[u] = starts[u + 1] - starts[u]
        return reached
    # Running sums over all links make a total a difference, and no branch depends on the data.
    running = 3 * reached > 2 * len(values)
    for v in range(len(values) if running else 0):
        values[v] = _mix(seed + np.uint64(classes.colour[v]))
    total = sums[0] = np.uint64(0)
    for link in range(len(others) if running else 0):
        total = sums[link + 1] = total + _link_hash(values[others[link]], labels, link)
    for i in range(reached):
        u = round_.touched[i]
        start, end = starts[u], starts[u + 1]
        total = sums[end] - sums[start] if running else np.uint64(0)
        while not running and start < end:
            total += _link_hash(_mix(seed + np.uint64(classes.colour[others[start]])), labels, start)
            start += np.uint32(1)
        round_.total[u] = total
    return reached


def _touch_neighbours(rows: Rows, classes: Classes, newborn: int, count: int, round_: Round, seed: Hash) -> int:
    """Touch the neighbours of the newborn classes, and return how many there are. A total of 0 is untouched."""
    starts, others, labels = rows
    reached = 0
    for c in range(newborn, count):
        value = _mix(seed + np.uint64(c))
        for i in range(classes.first[c], classes.last[c]):
            v = classes.pool[i]
            for link in range(starts[v], starts[v + 1]):
                u = others[link]
                round_.touched[reached] = u
                reached += int((round_.total[u] == 0) & (reached < len(classes.colour)))
                round_.total[u] += _link_hash(value, labels, link)
    return reached


def _refill_pool(classes: Classes, count: int) -> int:
    filled = 0
    for c in range(count):
        classes.first[c] = classes.last[c] = filled
        filled += _int(classes.size[c])
    for v in range(len(classes.colour)):
        _enrol(classes, v, classes.colour[v])
    return filled


def _enrol(classes: Classes, v: int, c: int) -> None:
    classes.pool[classes.last[c]] = v
    classes.last[c] += 1


def _find_parts(classes: Classes, round_: Round, reached: int) -> int:
    """Group the touched nodes through a hash table, which holds 1 + a part's number. A class's size loses its parts."""
    touched, part_of, total, part_total, part_class, part_size, table, _ = round_
    slots, shift, parts = 4, 62, 0
    while slots < 2 * reached:
        slots, shift = 2 * slots, shift - 1
    for i in range(slots):
        table[i] = 0
    for i in range(reached):
        u = touched[i]
        own, key = classes.colour[u], total[u]
        total[u] = 0
        slot = (key + np.uint64(own)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(shift)
        p = np.uint32(table[slot] - np.uint32(1))
        while table[slot] and (part_total[p] != key or part_class[p] != own):
            slot = (slot + np.uint64(1)) & np.uint64(slots - 1)
            p = np.uint32(table[slot] - np.uint32(1))
        if table[slot] == 0:
            p, parts = np.uint32(parts), parts + 1
            table[slot], classes.largest[own] = parts, p
            part_total[p], part_class[p], part_size[p] = key, own, 0
        part_size[p] += 1
        part_of[i] = p
    for q in range(parts):
        own = part_class[q]
        classes.size[own] -= part_size[q]
        if part_size[q] > part_size[classes.largest[own]]:
            classes.largest[own] = q
    return parts


def _number_parts(classes: Classes, count: int, round_: Round, parts: int) -> tuple[int, int]:
    """All parts become classes, except that the largest trades places with a smaller untouched rest.

    Returns the new count of classes and the number of those rests, whose classes are noted in `part_total`.
    """
    rests = 0
    for q in range(parts):
        own, length = round_.part_class[q], round_.part_size[q]
        if classes.largest[own] == q and length > classes.size[own]:
            length, classes.size[own] = classes.size[own], length
            if length == 0:
                continue
            round_.part_total[rests], rests = count, rests + 1
        else:
            round_.part_class[q] = count
        classes.size[count], classes.parent[count] = length, own
        count += 1
    return count, rests


def _move_rests(classes: Classes, round_: Round, reached: int, rests: int) -> None:
    """A rest is what remains of its class once the touched nodes have been given a colour that no class has."""
    colour, nowhere = classes.colour, len(classes.colour)
    for i in range(reached):
        colour[round_.touched[i]] = nowhere
    for q in range(rests):
        rest = _int(round_.part_total[q])
        own = classes.parent[rest]
        end, classes.last[own] = classes.last[own], classes.first[own]
        for i in range(classes.first[own], end):
            v = classes.pool[i]
            if colour[v] == own:
                colour[v] = rest
                _enrol(classes, v, rest)
            elif colour[v] == nowhere:
                _enrol(classes, v, own)


@kernel(_touch_crowded, _find_parts, _number_parts, allocates=False)
def split_by_totals(classes: Classes, count: int, round_: Round) -> int:
    """One round with the totals given. Returns the new count of classes."""
    reached = _touch_crowded(classes, round_)
    count, _ = _number_parts(classes, count, round_, _find_parts(classes, round_, reached))
    for i in range(reached):
        classes.colour[round_.touched[i]] = round_.part_class[round_.part_of[i]]
    return count


_TOUCHING = _mix, _link_hash, _touch_crowded, _sweep, _touch_neighbours


@kernel(*_TOUCHING, _refill_pool, _enrol, _find_parts, _number_parts, _move_rests, allocates=False)
def run_rounds(rows: Rows, classes: Classes, round_: Round, counts: Ints, seed: Hash) -> int:
    """Refine from `counts[0]` classes. Notes the count after each round, and returns how many split."""
    n, count = len(classes.colour), _int(counts[0])
    newborn, rounds, moved, filled = 0, 0, n, 0  # the pool is out of date while `filled` is 0
    while newborn < count < n:
        sweep = SWEEP * moved >= n
        if sweep:
            filled, reached = 0, _sweep(rows, classes, count, round_, seed)
        else:
            if not 0 < filled <= 2 * n:
                filled = _refill_pool(classes, count)
            reached = _touch_neighbours(rows, classes, newborn, count, round_, seed)
        newborn = count
        count, rests = _number_parts(classes, count, round_, _find_parts(classes, round_, reached))
        moved = 0
        for c in range(newborn, count):
            if not sweep:
                classes.first[c] = classes.last[c] = filled + moved
            moved += _int(classes.size[c])
        if rests:
            _move_rests(classes, round_, reached, rests)
        for i in range(reached):
            u, own = round_.touched[i], round_.part_class[round_.part_of[i]]
            classes.colour[u] = own
            if not sweep and own >= newborn:
                _enrol(classes, u, own)
        filled += 0 if sweep else moved
        rounds += int(count > newborn)
        counts[rounds] = count
    return rounds


@kernel(*_TOUCHING, allocates=False)
def is_equitable(rows: Rows, classes: Classes, count: int, round_: Round, seed: Hash) -> bool:
    """Whether the nodes of each class have equal totals."""
    reached, expected, agree = _sweep(rows, classes, count, round_, seed), round_.part_total, True
    for i in range(reached):
        expected[classes.colour[round_.touched[i]]] = round_.total[round_.touched[i]]
    for i in range(reached):
        agree &= expected[classes.colour[round_.touched[i]]] == round_.total[round_.touched[i]]
    return agree
