"""The Python lines that reproduce what the Lifting lab shows. `fields.VIEW` names each view's function."""

import ast

from liftlab import core
from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.graph_input.script import graph_lines
from liftlab.explorer.labs.lifting import fields, hierarchy, locality, matrix, solve, why
from liftlab.explorer.labs.lifting.work import debugging, matrices, scaling
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline, outline
from liftlab.explorer.views.compute import compute


def script() -> str:
    if fields.VIEW.value in fields.WITHOUT_MODEL:
        lines = fields.VIEW.script(fields.VIEW.value)
    else:
        spec = fields.spec()
        shape = compute(outline, spec)
        lines = [*_model(spec, shape), *fields.VIEW.script(fields.view(shape), spec, shape)]
    body = "\n".join(lines)
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    return f"from liftlab.core import {', '.join(sorted(used & set(dir(core))))}\n\n{body}\n"


def _model(spec: ModelSpec, shape: Outline) -> list[str]:
    is_growing = fields.view(shape) == "scale" and compute(scaling.members, spec)
    if is_growing and spec.graph:  # the view's own lines make the model
        return []
    clicks = [f"model = model.observe({dict(shape.observations)!r})"] if shape.observations else []
    return [*_unclicked(spec, "read_mln" if shape.huge or is_growing else "read_model"), *clicks]


def _unclicked(spec: ModelSpec, reader: str) -> list[str]:
    if spec.graph is None:
        arguments = [repr(source) for source in (spec.file, spec.evidence) if source]
        if spec.query:
            arguments.append(f"query={spec.query!r}")
        return [f"model = {reader}(", *(f"    {argument}," for argument in arguments), ")"]
    _, lines = graph_lines(spec.graph)
    match spec.kind:
        case "ising":
            return [*lines, "model = ising(graph, coupling={}, field={})".format(*spec.weights)]
        case "matching":
            return [*lines, "model = matching(graph)"]
        case "cut":
            return [*lines, "model = maximum_cut(graph)"]
        case "flow":
            ends = (repr(name) if name else f"graph.names[{at}]" for name, at in zip(spec.ends, (0, -1), strict=True))
            return [*lines, f"model = maximum_flow(graph, {', '.join(ends)})"]
    form = f"evidence={spec.observed}, three_atom={spec.kind == 'smokers3'}"
    return [*lines, _weights(), f"model = smokers(graph, weights, {form})"]


def _weights() -> str:
    return f"weights = {fields.smokers_weights()!r}"


def _lift(shape: Outline, level: Level, ground: bool = False) -> str:
    options = [f"level={level!r}", "ground=True" if ground else f"partition={fields.method(shape, level)!r}"]
    if solve.whole(shape, level):
        options.append("whole=True")
    return f"lift(model, {', '.join(options)})"


def _marginals(shape: Outline, algorithm: str) -> str:
    options = f"iterations={fields.ITERATIONS.value}, damping={fields.damping()}"
    return f"marginals(model, algorithm={algorithm!r}, {options}, partition={fields.method(shape, 'messages')!r})"


def _ground(shape: Outline) -> str:
    return f"ground = annotate(model, level={fields.lp_level(shape)})"


def of_fold(spec: ModelSpec, shape: Outline) -> list[str]:
    level = fields.level(shape)
    lines = [f"result = {_lift(shape, level)}", "print(result)", 'print("classes:", result.classes)']
    return [*lines, *_ground_too(spec, shape, level)]


def of_program(_spec: ModelSpec, shape: Outline) -> list[str]:
    return [
        *_folded(shape),
        "for program in (ground.program, lifted):",
        "    print(program)",
        f"    for row in range(min(program.size.constraints, {matrices.LISTED})):",
        "        print(row_text(program, row))",
    ]


def of_solve(spec: ModelSpec, shape: Outline) -> list[str]:
    level = fields.level(shape)
    return [f"result = {_lift(shape, level)}", "print(result.to_dict())", *_ground_too(spec, shape, level)]


def _ground_too(spec: ModelSpec, shape: Outline, level: Level) -> list[str]:
    if shape.huge:
        return []
    if fields.GROUND_TOO.value or solve.ground_is_quick(shape, level, solve.lifted_answer(spec, shape, level)):
        return [f'print("ground objective:", {_lift(shape, level, ground=True)}.objective)']
    return []


def of_hierarchy(spec: ModelSpec, shape: Outline) -> list[str]:
    lines = []
    for rung in hierarchy.rungs(spec, shape):
        if rung.partition and rung.key == "mplp":
            lines.append(f'print("MPLP", {_marginals(shape, "mplp")}.bound)')
        elif rung.partition and rung.key not in fields.ALGORITHM.options:
            lines.append(f'print("{rung.title}", {_lift(shape, rung.key)}.objective)')
    return lines


def of_messages(_spec: ModelSpec, shape: Outline) -> list[str]:
    return [f"result = {_marginals(shape, fields.ALGORITHM.value)}", "print(result.to_dict())"]


def _folded(shape: Outline) -> list[str]:
    return [
        _ground(shape),
        f"partition = ground.partition({fields.method(shape, fields.level(shape))!r})",
        "lifted = fold(ground.program, partition)",
    ]


def of_matrix(spec: ModelSpec, shape: Outline) -> list[str]:
    return [
        *_folded(shape),
        "print(ground.program, lifted)",
        f"for row in lifted.matrix[:, [{matrix.variable(spec, shape).index}]].nonzero()[0]:",
        "    print(row_text(lifted, row))",
    ]


def of_locality(spec: ModelSpec, shape: Outline) -> list[str]:
    window = locality.result(spec, shape)
    cell = f"row={window.rows[window.cell[0]]}, column={window.columns[window.cell[1]]}"
    return [_ground(shape), "found = locality(ground)", f'print("k =", found.k, entry_at(ground, found, {cell}))']


def of_debug(_spec: ModelSpec, shape: Outline) -> list[str]:
    proposal = fields.proposal(shape)
    start = repr(proposal.start)
    lines = [_ground(shape), f"verdict = check_partition(ground, {start})"]
    if steps := compute(debugging.fitting_steps, proposal):
        lines += ["steps = [", *(f"    {step!r}," for step in steps), "]"]
        lines.append("verdict = check_partition(ground, regroup(ground, verdict.partition, steps))")
    return [*lines, "print(verdict.to_dict())"]


def of_why(spec: ModelSpec, shape: Outline) -> list[str]:
    first, second = why.result(spec, shape).names
    return [
        _ground(shape),
        f"explanation = why_apart(ground, {first!r}, {second!r})",
        'print("merged:", explanation.merged)',
        "for reason in explanation.reasons:",
        "    print(reason.text)",
    ]


def of_figures() -> list[str]:
    if fields.FIGURE.value == "3":
        return ['for name in ("frucht", "mckay"):', "    print(name, node_partitions(named_graph(name)))"]
    lines = [
        _weights(),
        "for name, pair in smokers_table(weights).items():",
        "    print(name, pair.ground.ground, pair.lifted.lifted, pair.ground.objective, pair.lifted.objective)",
    ]
    if fields.FIGURE.value == "4b":
        lines.append(f"for weight, pair in weight_sweep({fields.CLAUSE.value!r}, weights=weights).items():")
        lines.append("    print(weight, pair.ground.objective, pair.lifted.objective)")
    return lines
