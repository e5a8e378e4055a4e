"""The built-in problems, in the editor's syntax."""

from typing import NamedTuple


class Example(NamedTuple):
    title: str
    text: str


EXAMPLES = {
    "squads": Example(
        "The poster's two squads",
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
}
