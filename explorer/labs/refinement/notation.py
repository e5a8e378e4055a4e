"""The TeX that the lab's formulas share."""

from liftlab.core.symmetry.unfolding import Collection
from liftlab.explorer.views.formula import tex_class, tex_text

NAME_LENGTH = 14
REPEATED = 4
"""Up to so many neighbours are written out one by one."""


def name(text: str) -> str:
    """A node's name, or its start."""
    return tex_text(text if len(text) <= NAME_LENGTH else f"{text[: NAME_LENGTH - 1]}…")


def multiset(inside: str) -> str:
    return rf"\{{\!\!\{{{inside}\}}\!\!\}}"


def recolour(own: str, collected: str) -> str:
    return rf"\operatorname{{colour}}\big({own},\ {collected}\big)"


def relation(equal: bool) -> str:
    return "=" if equal else r"\ne"


def collection(kinds: Collection, more: int = 0) -> str:
    """A multiset of neighbours' colours, each after the sign of its link."""
    one_by_one = sum(times for _, _, times in kinds) <= REPEATED
    between = r",\ " if any(link for _, link, _ in kinds) else r"\,"
    parts = []
    for number, link, times in kinds[:REPEATED]:
        chip = (name(link) if link else "") + tex_class(number)
        parts += [chip] * times if one_by_one or times == 1 else [rf"{chip}{{\times}}{times}"]
    return multiset(between.join(parts) + (r"\ldots" if more or len(kinds) > REPEATED else ""))
