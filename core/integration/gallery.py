"""The built-in problems, in the editor's syntax."""

from typing import NamedTuple

from liftlab.core.errors import InputError


class Example(NamedTuple):
    title: str
    text: str


EXAMPLES = {
    "squads": Example(
        "Two squads (Zeng et al.)",
        """\
# Two teams of two, with skills up to 7.
real T1, P1, P2, T2, P3, P4 in [0, 7]
bool squad1, squad2

# Each player is within 1 of the team.
abs(T1 - P1) < 1 and abs(T1 - P2) < 1
abs(T2 - P3) < 1 and abs(T2 - P4) < 1
squad1 -> T1 > 2
squad2 -> T2 > 2

weight 0.1 * (T1 + P1 - 6)^2
weight 0.1 * (T1 + P2 - 6)^2
weight 0.1 * (T2 + P3 - 6)^2
weight 0.1 * (T2 + P4 - 6)^2

given squad1 and not squad2
query T1 > T2
""",
    ),
    "triangle": Example(
        "One half of a square",
        """\
# A formula marks out a region.
0 <= x <= 1
0 <= y <= 1
y < x

# With no weight, Z is its area.
query x > 1/2
""",
    ),
    "relay": Example(
        "A relay race: a tree",
        """\
# The clock at the end of each leg.
real t1, t2, t3, t4 in [0, 9]
bool fumble

1 < t1 < 2
1 < t2 - t1 < 2
1 < t3 - t2 < 2 or 2.5 < t3 - t2 < 3
1 < t4 - t3 < 2

# Only a late third runner fumbles.
fumble -> t3 > 5
weight 1/4 if fumble

query t4 < 6
query fumble
""",
    ),
    "ring": Example(
        "Five rooms: one loop",
        """\
# Five rooms around a yard, in degrees.
real a, b, c, d, e in [15, 25]

# Neighbours are never far apart.
abs(a - b) < 3
abs(b - c) < 3
abs(c - d) < 3
abs(d - e) < 3
abs(e - a) < 4

# Room a has the stove, and d the door.
weight (a - 15)^2 / 20
weight 3 if d < 19

query e < 20
query b < d
""",
    ),
    "meetings": Example(
        "Meetings: three loops",
        """\
# When five meetings start.
real plan, build, test, demo, lunch in [9, 17]
bool rushed

plan + 1 < build
build + 1 < test
test < demo
plan + 4 < demo
abs(lunch - build) > 1
abs(lunch - test) > 1
11 < lunch < 15

rushed -> plan > 10
rushed -> test > 14
weight 3 if rushed
weight 17 - demo

query rushed
query build < 12
""",
    ),
    "twins": Example(
        "Twin clauses",
        """\
# Two clauses that ask the same of a.
real a, b, c in [0, 1]

a <= 1/2 or b <= 1/4
a <= 1/2 or c <= 1/4

query a <= 1/2
""",
    ),
    "budget": Example(
        "A budget: a wide atom",
        """\
# Shares of an income.
real rent, food, fun in [0, 1]

rent + food + fun < 1
rent > food
weight rent * food

query fun > 1/4
""",
    ),
    "clocks": Example(
        "Five clocks: a thin band",
        """\
# Five clocks show the minute of the day.
real a, b, c, d, e in [0, 1440]

# No two of them differ by 10 minutes.
abs(a - b) < 10; abs(a - c) < 10
abs(a - d) < 10; abs(a - e) < 10
abs(b - c) < 10; abs(b - d) < 10
abs(b - e) < 10; abs(c - d) < 10
abs(c - e) < 10; abs(d - e) < 10

query a < 360
""",
    ),
    "friends": Example(
        "Five friends: two modes",
        """\
# Who comes to the party?
bool a, b, c, d, e

# Any two would rather do the same.
weight 4 if a <-> b; weight 4 if a <-> c
weight 4 if a <-> d; weight 4 if a <-> e
weight 4 if b <-> c; weight 4 if b <-> d
weight 4 if b <-> e; weight 4 if c <-> d
weight 4 if c <-> e; weight 4 if d <-> e

# And a is a little keen.
weight 1.5 if a

query e
""",
    ),
    "sensors": Example(
        "Two sensors: bell curves",
        """\
# A level, and whether sensor 2 is broken.
real level in [0, 10]
bool broken

# They read 4.2 and 6.0, each with noise.
weight exp(-(level - 4.2)^2 / 0.5)
weight 0.01 if broken else exp(-(level - 6)^2 / 0.5)

query broken
mean level
""",
    ),
}


def wmi_example(name: str) -> str:
    """The text of one of the Integration lab's problems.

    Parameters
    ----------
    name : str
        "squads" is the poster's example. A wrong name is answered with the list of them.

    Returns
    -------
    str
        Formula text, for `wmi`.

    Examples
    --------
    >>> from liftlab.core import wmi, wmi_example
    >>> wmi(wmi_example("squads")).probability_fractions
    ('974481/1673800',)
    """
    if name not in EXAMPLES:
        raise InputError(f"there is no example {name}: choose among {', '.join(EXAMPLES)}")
    return EXAMPLES[name].text
