"""The Scale chapter: the size and the time of both LPs as the domain grows, and what evidence does to them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.explain.scaling import DOMAIN_SIZES, ScalePoint, Scaling
from liftlab.core.models.builders import SmokersWeights
from liftlab.explorer.labs.lifting import fields, scale_charts
from liftlab.explorer.labs.lifting.scale_fields import DOMAIN, FAMILY, KNOWN
from liftlab.explorer.labs.lifting.work import scaling as work
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline, outline
from liftlab.explorer.labs.lifting.work.scaling import ON_GRAPHS, Members, Study
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import notches, select
from liftlab.explorer.views.formula import formula, term, tex_number, tex_text
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.sheet import being_recorded
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note, number, seconds

_FAMILIES = {"cycle": "Cycles", "complete": "Complete graphs", "path": "Paths", "random": "Random sparse graphs"}
_NO_DOMAIN = (
    "This model has a fixed set of variables, so there is no domain to grow. "
    "Choose a built-in model, or a Markov logic network whose predicates take arguments."
)
_REDRAW_SECONDS = 0.3


def show(spec: ModelSpec, shape: Outline) -> None:
    members = compute(work.members, spec)
    if members is None:
        note(_NO_DOMAIN)
        return
    study = _study(spec, shape, members)
    studies = [study, replace(study, evidence=0)] if study.evidence else [study]
    tasks = [(each, size) for each in studies for size in _sizes(spec)]
    found: dict[Study, Scaling] = dict.fromkeys(studies, Scaling())
    done = _measure(tasks, found, 0)
    _draw(spec, members, found[study], found[studies[-1]] if study.evidence else None, done == len(tasks))
    if done < len(tasks):  # the browser draws what there is while the next points are measured
        st.session_state["scale measured"] = study, _measure(tasks, found, done)
        st.rerun()


def _measure(tasks: Sequence[tuple[Study, int]], found: dict[Study, Scaling], done: int) -> int:
    """Go on as far as the last run of the page came, and then for a moment more. Returns how many tasks are done."""
    last_study, reached = st.session_state.get("scale measured", (None, 0))
    due = time.monotonic() + _REDRAW_SECONDS
    for study, size in tasks[done:]:
        found[study] = compute(work.measure, study, found[study], size)
        done += 1
        is_new = last_study != tasks[0][0] or done >= reached
        if is_new and time.monotonic() > due and st.runtime.exists() and not being_recorded():
            break
    return done


def _study(spec: ModelSpec, shape: Outline, members: Members) -> Study:
    """The sidebar's graph plays no part, so a change to it keeps the measurements."""
    family = FAMILY.value if spec.kind in ON_GRAPHS else ""
    plain = ModelSpec(spec.kind, weights=spec.weights) if spec.graph else spec
    return Study(plain, family, KNOWN.value if members.takes_evidence else 0, fields.lp_level(shape))


def _offered(spec: ModelSpec) -> Sequence[int]:
    """No cycle has two nodes."""
    return DOMAIN_SIZES[1:] if spec.kind in ON_GRAPHS else DOMAIN_SIZES


def _sizes(spec: ModelSpec) -> Sequence[int]:
    return [size for size in _offered(spec) if size <= DOMAIN.value] or _offered(spec)[:1]


def _draw(spec: ModelSpec, members: Members, found: Scaling, plain: Scaling | None, complete: bool) -> None:
    formula("scale-gain", _gain(found.points[-1], members.noun))
    scale_charts.show(found, plain, members.noun, complete)
    domain, evidence, *family = columns(*([2, 2, 1] if spec.kind in ON_GRAPHS else [1, 1]))
    word = members.noun.split()[0]  # a label is Markdown, so the name of the user's type stays out
    with domain:
        notches(f"Number of {word}", DOMAIN, {size: f"{size:,}" for size in _offered(spec)})
    with evidence:
        meaning = "Evidence, drawn at random: who is linked to whom, or what is true of whom. An LP takes none."
        notches(f"{word.capitalize()} with known facts", KNOWN, disabled=not members.takes_evidence, help=meaning)
    for place in family:
        with place:
            select("Growing graphs", FAMILY, _FAMILIES)
    note(_verdict(found, members.noun) if complete else "Measuring…")
    note(" ".join(_remarks(spec, members, found)), "quiet")
    measured = found.to_columns()
    for name in ("ground_seconds", "lifted_seconds"):
        measured[name] = [taken and round(taken, 4) for taken in measured[name]]
    header = [name.replace("_", " ").capitalize() for name in measured]
    table("scale", header, list(zip(*measured.values(), strict=True)))


def _gain(point: ScalePoint, noun: str) -> str:
    ground, lifted = point.ground.variables, point.lifted.variables
    ratio = ground / max(lifted, 1)
    shown = round(ratio) if ratio >= 100 else round(ratio, 1)
    above = term("ground", rf"{tex_number(ground)} \text{{ ground unknowns}}", GROUND)
    below = term("lifted", rf"{tex_number(lifted)} \text{{ lifted}}", LIFTED)
    sign = "=" if shown == ratio else r"\approx"
    return (
        rf"{tex_number(point.size)}\ {tex_text(noun)}: \qquad {above} \div {below} {sign} "
        rf"{tex_number(shown)} \text{{ times fewer}}"
    )


def _verdict(found: Scaling, noun: str) -> str:
    both = [(point, point.ground_run) for point in found.points if point.ground_run]
    last = found.points[-1]
    largest = f"At {last.size:,}, the lifted LP took {seconds(last.lifted_run.seconds)}."
    if not both:
        return f"The ground LP was too large to solve at any of these sizes. {largest}"
    point, ground = both[-1]
    start = f"Lifting pays from {found.pays_from:,} {noun}." if found.pays_from else "Lifting has not paid so far."
    times = f"{seconds(ground.seconds)} ground and {seconds(point.lifted_run.seconds)} lifted"
    pairs = [(run.objective, each.lifted_run.objective) for each, run in both]
    apart = max((abs(one - other) for one, other in pairs if one is not None and other is not None), default=None)
    sentences = [start, f"At {point.size:,}, solving took {times}."]
    if last is not point:
        sentences.append(largest)
    if apart is not None:
        agreement = f"differ by at most {number(apart)}" if apart else "are equal"
        sentences.append(f"Both were solved at {counted(len(both), 'size')}, and their objectives {agreement}.")
    return " ".join(sentences)


def _remarks(spec: ModelSpec, members: Members, found: Scaling) -> list[str]:
    remarks = [found.stopped] if found.stopped else []
    if spec.kind in ON_GRAPHS:
        remarks.append("A graph must be built in full before it is folded, so the lifted time grows too.")
    else:
        remarks.append("A small network is written out and then folded. In a large one, a few stand for all alike.")
    if spec.kind.startswith("smokers"):
        remarks.append("No friendship is known, other than those of the evidence.")
    if KNOWN.value and members.takes_evidence and not members.has_pairs:
        remarks.append("Facts about single members only sort them into a few kinds. Facts about pairs cost more.")
    return [*remarks, "Times are processor seconds on this computer. To pay is to save a fifth of the time or more."]


def script(spec: ModelSpec, shape: Outline) -> list[str]:
    members = compute(work.members, spec)
    if members is None:
        return ["print(lift(model))  # this model has no domain to grow"]
    study = _study(spec, shape, members)
    return [
        *(_built_in(study) if spec.graph else []),
        f"sizes = {list(_sizes(spec))}",
        f"study = scaling(model, sizes, evidence={study.evidence}, level={study.level})",
        "print(study, study.stopped)",
        "for name, values in study.to_columns().items():",
        "    print(name, values)",
    ]


def _built_in(study: Study) -> list[str]:
    """The lines of a model that the other chapters build on the sidebar's graph."""
    spec = study.spec
    if spec.kind not in ON_GRAPHS:
        text = f"smokers_mln(weights=weights, three_atom={spec.kind == 'smokers3'})"
        return [f"weights = {SmokersWeights(*spec.weights)!r}", f"model = read_mln({text})"]
    made = {
        "ising": f"ising(graph, {', '.join(map(str, spec.weights))})",
        "matching": "matching(graph)",
        "flow": "maximum_flow(graph, graph.names[0], graph.names[n // 2])",
        "cut": "maximum_cut(graph)",
    }
    graph = f"    graph = named_graph({study.family!r}, n=n)"
    return ["", "def model(n):", graph, f"    return {made[spec.kind]}", "", ""]


def _largest() -> ScalePoint:
    """For lessons, which quote sizes and objectives. They are the same on every computer."""
    spec = fields.spec()
    if (members := compute(work.members, spec)) is None:
        raise InputError(_NO_DOMAIN)
    study = _study(spec, compute(outline, spec), members)
    return compute(work.measure, study, Scaling(), _sizes(spec)[-1]).points[0]


FACTS: dict[str, Callable[[], object]] = {
    "domain": lambda: _largest().size,
    "scaled_ground_variables": lambda: _largest().ground.variables,
    "scaled_lifted_variables": lambda: _largest().lifted.variables,
    "scaled_objective": lambda: _largest().lifted_run.objective,
    "scaled_folds": lambda: _largest().lifted != _largest().ground,
}
