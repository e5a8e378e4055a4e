"""The rules of each model, with their weights."""

from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.work.problem import ModelSpec
from liftlab.explorer.state.fields import Number

Rule = tuple[str, Number[float], str]
"""A formula, its weight, and what it says."""

CLAUSES = {
    "smokes": ("Smokes(x)", "How much people like to smoke."),
    "cancer": ("Cancer(x)", "How common cancer is."),
    "friends": ("Friends(x,y)", "How common friendship is."),
    "causes": ("Smokes(x) ∧ Cancer(x)", "Smoking causes cancer."),
    "influence": ("Friends(x,y) ∧ Smokes(x)", "People with friends smoke."),
    "befriended": ("Friends(x,y) ∧ Smokes(y)", "People befriend other smokers."),
}
_THREE_ATOMS = {
    "causes": ("Smokes(x) ⇒ Cancer(x)", "Smoking causes cancer."),
    "influence": ("Friends(x,y) ⇒ (Smokes(x) ⇔ Smokes(y))", "Friends have the same habits."),
}


def built_in(kind: str) -> list[Rule]:
    if kind == "meeting":
        return [
            ("Talks(x) ∧ Happy(x)", fields.MEETING["joy"], "Points for each person who talks and is happy."),
            ("Talks(x) ∧ Talks(y), x ≠ y", fields.MEETING["clash"], "Points for x talking while y talks too."),
        ]
    if kind == "ising":
        return [
            ("Coupling: xᵢ · xⱼ", fields.COUPLING, "On each edge, times the edge's own weight. x is −1 or 1."),
            ("Field: xᵢ", fields.FIELD, "On each node."),
        ]
    clauses = {"smokers": CLAUSES, "smokers3": CLAUSES | _THREE_ATOMS}.get(kind, {})
    names = [name for name in clauses if (kind, name) != ("smokers3", "befriended")]
    return [(clauses[name][0], fields.WEIGHTS[name], clauses[name][1]) for name in names]


def weighted(spec: ModelSpec, typed: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """Each rule's weight and formula: those of a built-in model, or else the `typed` ones."""
    return [(field.value, formula) for formula, field, _ in built_in(spec.kind)] or typed
