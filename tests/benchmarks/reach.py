"""How far the exact solvers reach within the default budget, family by family.

    python -m tests.benchmarks.reach [FAMILY ...]

Each family grows until the budget runs out. A row has the largest size that was answered and its processor time, from
the text to Z and one query, and then the next size and the time that it took to give that up.
"""

import random
import sys
import time
from itertools import combinations, pairwise

from liftlab.core import LimitError
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.generate import random_problem
from liftlab.core.limits import EXACT_WORK
from tests.integration.reference import model_of

SIZES = (3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40, 60, 90, 150, 250)


def reals(size, low=0, high=1):
    names = [f"x{index}" for index in range(size)]
    return names, f"real {', '.join(names)} in [{low}, {high}]\n"


def thresholds(size):
    ranges = "".join(f"real c{index} in [0, {size + index}/{size}]\n" for index in range(size))
    return [f"(x <= c{index})" for index in range(size)], f"real x in [0, 1]\n{ranges}query c0 < 0.5\n"


def xor(size):
    atoms, text = thresholds(size)
    return text + " xor ".join(atoms)


def mutex(size):
    atoms, text = thresholds(size)
    return text + "\n".join([" or ".join(atoms), *(f"not ({a} and {b})" for a, b in combinations(atoms, 2))])


def majority(size):
    atoms, text = thresholds(size)
    return text + " + ".join(f"ite({atom}, 1, 0)" for atom in atoms) + f" > {size}/2"


def simplex(size):
    names, text = reals(size)
    return text + " + ".join(names) + " <= 1\nquery x0 < 0.05"


def dirichlet(size):
    names, _ = reals(size)
    return simplex(size) + f"\nweight {' * '.join(names)} * (1 - {' - '.join(names)})^2"


def half_cube(size):
    names, text = reals(size)
    return text + " + ".join(names) + f" <= {size}/3\nquery x0 < 0.5"


def knapsack(size):
    (names, text), chance = reals(size), random.Random(size)
    return text + " + ".join(f"{chance.randint(100, 999)} * {name}" for name in names) + f" <= {200 * size}"


def cross(size):
    names, text = reals(size, -1)
    return text + " + ".join(f"abs({name})" for name in names) + " <= 1\nquery x0 > 0.1"


def ordered(size):
    names, text = reals(size)
    return text + "".join(f"{a} <= {b}\n" for a, b in combinations(names, 2)) + "query x1 < 0.35"


def road(size):
    """A journey whose legs take longer, and vary more, once the rush hour has begun."""
    lines = ["real t0 in [0, 2]"]
    for leg in range(size):
        lines += [
            f"real x{leg}\nlet t{leg + 1} = t{leg} + x{leg}",
            f"if t{leg} < {size} then 1 <= x{leg} <= 2 else 1 <= x{leg} <= 3",
            f"weight x{leg} if t{leg} < {size} else 4 - x{leg}",
        ]
    return "\n".join([*lines, f"query t{size} < {3 * size}/2"])


def walk(size):
    names, text = reals(size)
    return text + "".join(f"abs({a} - {b}) < 0.{7 + at % 5:02}\n" for at, (a, b) in enumerate(pairwise(names)))


def clique(size):
    names, text = reals(size)
    return text + "".join(f"abs({a} - {b}) < 0.3\n" for a, b in combinations(names, 2)) + "query x0 < 0.25"


def rods(size):
    names, text = reals(size)
    return text + "".join(f"abs({a} - {b}) > 1/{2 * size}\n" for a, b in combinations(names, 2))


def couplings(size):
    names, text = reals(size, -1)
    return text + "".join(f"weight (2 + {a} * {b})^2\n" for a, b in combinations(names, 2)) + "query x0 > 0"


def magnet(size):
    names = [f"b{index}" for index in range(size)]
    return f"bool {', '.join(names)}\nquery b0\n" + "".join(
        f"weight 1.3 if {a} <-> {b}\n" for a, b in combinations(names, 2)
    )


def ladder(size):
    return random_problem("ladder", size)


def small_world(size):
    return random_problem("small world", size)


FAMILIES = {
    family.__name__: family
    for family in (
        xor,
        mutex,
        majority,
        simplex,
        dirichlet,
        half_cube,
        knapsack,
        cross,
        ordered,
        road,
        walk,
        ladder,
        small_world,
        clique,
        rods,
        couplings,
        magnet,
    )
}


def attempt(text):
    """Whether the budget sufficed, the seconds that it took, and the seconds that the budget counted."""
    start, budget = time.process_time(), Budget(EXACT_WORK.value)
    try:
        model = model_of(text)
        exact = Exact(model, budget)
        for query in model.queries:
            exact.probability(query)
    except LimitError:
        return False, time.process_time() - start, budget.spent / 1e6
    return True, time.process_time() - start, budget.spent / 1e6


def main(names):
    print("| family | exact up to | seconds | given up at | seconds |\n| --- | --- | --- | --- | --- |")
    for name in names or FAMILIES:
        reached, failed = "| none |", "| |"
        for size in SIZES:
            answered, seconds, _ = attempt(FAMILIES[name](size))
            if not answered:
                failed = f"| {size} | {seconds:.1f}"
                break
            reached = f"| {size} | {seconds:.2f}"
        print(f"| {name.replace('_', ' ')} {reached} {failed} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
