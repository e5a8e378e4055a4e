"""The opening example, and what the editors hold at first."""

from liftlab.core.files import Source

MEETING_RULES = {"joy": "Talks(x) ^ Happy(x)", "clash": "Talks(x) ^ Talks(y) ^ x != y"}
_PEOPLE = "Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"


def meeting(people: int, joy: float, clash: float) -> Source:
    """People like to talk, but not at the same time. After the first few they are numbered."""
    names = [*_PEOPLE[:people], *([f"{len(_PEOPLE) + 1}, ..., {people}"] if people > len(_PEOPLE) else [])]
    rules = f"{joy} {MEETING_RULES['joy']}\n{clash} {MEETING_RULES['clash']}\n"
    return Source("meeting.mln", f"person = {{{', '.join(names)}}}\nTalks(person)\nHappy(person)\n\n{rules}")


MLN = Source(
    "parties.mln",
    """\
person = {Ann, Bob, Cy, Di, Ed}
Rivals(person, person)
Comes(person)

// Everybody likes a party,
1.0 Comes(x)
// but not with a rival.
-0.8 Rivals(x, y) ^ Comes(x) ^ Comes(y)
// Ann or Bob has the key.
Comes(Ann) v Comes(Bob).
""",
)
DB = Source(
    "parties.db",
    """\
Rivals(Ann, Bob)
Rivals(Bob, Ann)
Rivals(Cy, Di)
Rivals(Di, Cy)
Rivals(Di, Ed)
Rivals(Ed, Di)
Rivals(Ed, Cy)
Rivals(Cy, Ed)
""",
)
UAI = Source(
    "colouring.uai",
    """\
MARKOV
# Colour a wheel with three colours.
6
3 3 3 3 3 3
10
2 0 1   2 0 2   2 0 3   2 0 4   2 0 5
2 1 2   2 2 3   2 3 4   2 4 5   2 5 1
"""
    + "9  0 1 1  1 0 1  1 1 0\n" * 5
    + "9  1 2 2  2 1 2  2 2 1\n" * 5,
)
EVID = Source("colouring.evid", "1\n1 0\n")
LP = Source(
    "transport.lp",
    """\
\\ Two depots supply three shops.
Minimize
 cost: 2 a1 + 2 a2 + 5 a3 + 2 b1 + 2 b2 + 5 b3
Subject To
 depot_a: a1 + a2 + a3 <= 6
 depot_b: b1 + b2 + b3 <= 6
 shop_1: a1 + b1 >= 4
 shop_2: a2 + b2 >= 4
 shop_3: a3 + b3 >= 3
End
""",
)
