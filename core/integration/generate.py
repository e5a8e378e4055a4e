"""Problems made to order, in the editor's syntax: random ones, and the two reductions from subset sum."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

from liftlab.core.errors import InputError
from liftlab.core.limits import FORMULA_SIZE, SUBSET_NUMBERS

Shape = Literal["cycle", "ladder", "small world", "path", "star", "snowflake"]
SHAPES: tuple[Shape, ...] = get_args(Shape)
Reduction = Literal["chain", "tree"]


def shape_edges(shape: Shape, size: int, chance: random.Random) -> list[tuple[int, int]]:
    path = [(index - 1, index) for index in range(1, size)]
    match shape:
        case "star" | "snowflake":
            return [(0 if shape == "star" else (index - 1) // 3, index) for index in range(1, size)]
        case "ladder":
            return [(index - 2, index) for index in range(2, size)] + path[::2]
        case "path":
            return path
    chords = [sorted(chance.sample(range(size), 2)) for _ in range(size // 2 if shape == "small world" else 0)]
    return list(dict.fromkeys([*path, (0, size - 1), *((a, b) for a, b in chords)]))


def random_problem(shape: Shape, size: int, seed: int = 0) -> str:
    """Make a problem on reals in [0, 1], with a clause on each edge of a graph and some weights.

    All the clauses hold around one hidden point, so Z is positive.

    Parameters
    ----------
    shape : str
        The primal graph, such as "path", "cycle" or "ladder". A wrong name is answered with the list of them.
    size : int
        The number of variables, from 3 up.
    seed : int

    Returns
    -------
    str
        Formula text, for `wmi`.

    Examples
    --------
    >>> from liftlab.core import random_problem, wmi_hardness
    >>> wmi_hardness(random_problem("cycle", 6)).treewidth
    (2, 2)
    """
    if shape not in SHAPES or size < 3:
        raise InputError(f"a random problem needs at least 3 variables, and one of the shapes {', '.join(SHAPES)}")
    FORMULA_SIZE.check(10 * size, "A random problem")
    chance = random.Random(seed)
    hidden = [chance.random() for _ in range(size)]
    lines = [f"real {', '.join(f'x{index}' for index in range(size))} in [0, 1]"]
    weights = []
    for a, b in shape_edges(shape, size, chance):
        while True:
            sign, end = chance.choice((1, -1)), chance.choice((a, b))
            level, cut = (chance.randint(-4, 4) + 5 * (1 + sign)) / 10, chance.randint(3, 7) / 10
            under, before = chance.random() < 0.5, chance.random() < 0.5
            if (hidden[a] + sign * hidden[b] < level) == under or (hidden[end] < cut) == before:
                break
        slanted = f"x{a} {'+' if sign > 0 else '-'} x{b} {'<' if under else '>'} {level:g}"
        lines.append(f"{slanted} or x{end} {'<' if before else '>'} {cut:g}")
        if chance.random() < 0.5:
            weights.append(f"weight {chance.choice((2, 3, 4))} if {slanted}")
    for index in range(size):
        if chance.random() < 0.3:
            weights.append(f"weight 0.5 + {chance.randint(1, 3)} * x{index} if x{index} > {chance.randint(2, 7) / 10}")
    queries = [f"query x{index} < {chance.randint(3, 7) / 10}" for index in chance.sample(range(size), min(size, 3))]
    return "\n".join([*lines, *weights, *queries]) + "\n"


def parse_numbers(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").replace(";", " ").split()
    SUBSET_NUMBERS.check(len(words), "The subset-sum problem")
    for word in words:
        if not (word.isdecimal() and len(word) <= 9 and int(word)):
            raise InputError(f"{word[:20]} is not a whole number from 1 to 999999999")
    if len(words) < 2:
        raise InputError("give at least two numbers, such as 3 5 8")
    return tuple(map(int, words))


def subset_sum(numbers: Sequence[int], target: int, reduction: Reduction = "chain") -> tuple[str, int]:
    """Turn subset sum into an integral, by one of the poster's two proofs of hardness.

    Parameters
    ----------
    numbers : list of int
        At least two positive whole numbers.
    target : int
    reduction : {"chain", "tree"}
        A primal graph that is one long path, or one of treewidth two and small diameter.

    Returns
    -------
    text : str
        Formula text, for `wmi`.
    factor : int
        Z times this is the number of subsets that add up to the target.

    Examples
    --------
    >>> from liftlab.core import subset_sum, wmi
    >>> text, factor = subset_sum([3, 5, 8], 8)
    >>> round(wmi(text).z * factor)
    2
    """
    numbers = parse_numbers(" ".join(map(str, numbers)))
    if reduction not in get_args(Reduction):
        raise InputError("the reduction must be chain or tree")
    count = len(numbers)
    if reduction == "chain":
        slack, total, factor = f"1/{2 * count}", f"x{count}", count**count
        lines = [f"abs(x1) < {slack} or abs(x1 - {numbers[0]}) < {slack}"]
        for index, number in enumerate(numbers[1:], 2):
            step = f"x{index} - x{index - 1}"
            lines.append(f"abs({step}) < {slack} or abs({step} - {number}) < {slack}")
        names = [f"x{index}" for index in range(1, count + 1)]
    else:  # numbered as a heap, with the numbers at the leaves
        slack, total, factor = f"1/{4 * count}", "x1", (2 * count) ** (2 * count - 1)
        lines = [f"abs(x{at}) < {slack} or abs(x{at} - {number}) < {slack}" for at, number in enumerate(numbers, count)]
        lines += [f"abs(x{at} - x{2 * at} - x{2 * at + 1}) < {slack}" for at in range(count - 1, 0, -1)]
        names = [f"x{index}" for index in range(1, 2 * count)]
    return "\n".join([f"real {', '.join(names)}", *lines, f"abs({total} - {target}) < 1/2"]) + "\n", factor


def count_subsets(numbers: Sequence[int], target: int) -> int:
    """By meeting in the middle, with no integration."""
    halves = []
    for half in (numbers[::2], numbers[1::2]):
        sums = Counter([0])
        for number in half:
            sums += Counter({total + number: ways for total, ways in sums.items()})
        halves.append(sums)
    return sum(ways * halves[1][target - total] for total, ways in halves[0].items())
