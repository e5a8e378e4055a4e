"""The kinds of batch job: what each computes, the options that it takes, and its columns in the table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import reduce
from typing import Any, Literal

from liftlab import core
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.models import builders


@dataclass(frozen=True)
class Kind:
    function: Callable[..., Any]
    takes: Literal["graph", "pair", "file"]
    options: Mapping[str, type]
    """The function's keywords, with their types. A `Source` is given as a path."""
    columns: tuple[str, ...]
    """Keys of the answer's JSON. Dots reach into it."""
    derived: Callable[[Mapping[str, Any]], Mapping[str, object]] = lambda answer: {}
    """More keys, made from those of the JSON."""


def _entry(name: str) -> Callable[..., object]:
    """One of the core's entry points, imported only when a worker calls it."""
    return lambda *inputs, **options: getattr(core, name)(*inputs, **options)


def _ising(graph: Graph, coupling: float = 1.0, field: float = 0.0, **options: Any) -> object:
    return core.lift(builders.ising(graph, coupling, field), **options)


def _smokers(graph: Graph, evidence: bool = True, three_atom: bool = False, **options: Any) -> object:
    weights = builders.SmokersWeights(**{name: options.pop(name) for name in _WEIGHTS if name in options})
    return core.lift(builders.smokers(graph, weights, evidence=evidence, three_atom=three_atom), **options)


def _interval_ends(answer: Mapping[str, Any]) -> dict[str, object]:
    """A column for each end, so that a spreadsheet takes them as numbers. ReCoIn has no intervals."""
    ends: dict[str, object] = {}
    queries = answer["probability_intervals"]
    for at, end in enumerate(("low", "high")):
        for name in ("z", "ln_z"):
            ends[f"{name}_{end}"] = (interval := answer[f"{name}_interval"]) and interval[at]
        ends[f"probabilities_{end}"] = [interval and interval[at] for interval in queries] if any(queries) else None
    return ends


_WEIGHTS: dict[str, type] = {weight.name: float for weight in fields(builders.SmokersWeights)}
_LIFT: dict[str, type] = {"level": str, "ground": bool, "partition": str}
_SIZES = ("ground.variables", "ground.constraints", "lifted.variables", "lifted.constraints")
_LIFTED = ("status", "objective", "certified", *_SIZES)
_FILES: dict[str, type] = dict.fromkeys(("weight", "query", "given"), Source)
_ENDS = ("z_low", "z_high", "ln_z_low", "ln_z_high", "probabilities_low", "probabilities_high")

KINDS = {
    "refine": Kind(
        _entry("refine"),
        "graph",
        {"k": int, "colors": Source},
        ("nodes", "edges", "rounds", "node_classes", "tuple_classes"),
    ),
    "orbits": Kind(
        _entry("orbits"),
        "graph",
        {"colors": Source},
        ("nodes", "edges", "node_classes", "group_order"),
    ),
    "compare": Kind(
        _entry("compare"),
        "pair",
        {"k": int, "isomorphism": bool},
        ("distinguished", "round", "isomorphic"),
    ),
    "lift": Kind(
        _entry("lift"),
        "file",
        {"evidence": Source, "query": str, **_LIFT},
        _LIFTED,
    ),
    "ising": Kind(_ising, "graph", {"coupling": float, "field": float, **_LIFT}, _LIFTED),
    "smokers": Kind(_smokers, "graph", {**_WEIGHTS, "evidence": bool, "three_atom": bool, **_LIFT}, _LIFTED),
    "wmi": Kind(
        _entry("wmi"),
        "file",
        {**_FILES, "method": str, "K": int, "seed": int, "damping": float, "strategy": str, "samples": int},
        ("method", "exact", "status", "z", "ln_z", "probabilities", "z_fraction", *_ENDS),
        _interval_ends,
    ),
}


def cells(kind: str, inputs: tuple[Graph | Source, ...], options: Mapping[str, object]) -> list[object]:
    """Run one job, and give its columns."""
    answer = KINDS[kind].function(*inputs, **options).to_dict()
    answer |= KINDS[kind].derived(answer)
    return [reduce(dict.__getitem__, column.split("."), answer) for column in KINDS[kind].columns]
