"""The Python lines that reproduce what the Lifting lab shows."""

from liftlab.core.files import Source
from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.graph_input.script import QUOTED_CHARACTERS, graph_lines
from liftlab.explorer.labs.lifting import fields, hierarchy, locality, matrix, solve, why
from liftlab.explorer.labs.lifting.work import debugging
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline, outline
from liftlab.explorer.views.compute import compute

_LIFTING = "from liftlab.core.lifting"
_BUILDERS = "from liftlab.core.models.builders import"


def script() -> str:
    if fields.VIEW.value == "figures":
        statements = _figure()
    else:
        spec = fields.spec()
        shape = compute(outline, spec)
        statements = [*_model(spec), *_statements(fields.view(shape), spec, shape)]
    imports = sorted({line for line in statements if line.startswith("from ")})
    return "\n".join([*imports, "", *(line for line in statements if line not in imports), ""])


def _file(source: Source) -> str:
    """A long file is read by its name."""
    return repr(source) if len(source.text) <= QUOTED_CHARACTERS else f"read_source({source.name!r})"


def _model(spec: ModelSpec) -> list[str]:
    if spec.graph is None:
        given = [_file(source) for source in (spec.file, spec.evidence) if source] + [repr(spec.query)] * bool(
            spec.query
        )
        return [
            "from liftlab.core.files import Source, read_source",
            f"{_LIFTING}.reading import read_model",
            "model = read_model(",
            *(f"    {argument}," for argument in given),
            ")",
        ]
    imports, lines = graph_lines(spec.graph)
    if spec.kind == "ising":
        made = [f"{_BUILDERS} ising", "model = ising(graph, coupling={}, field={})".format(*spec.weights)]
    elif spec.kind.startswith("smokers"):
        form = f"evidence={spec.observed}, three_atom={spec.kind == 'smokers3'}"
        made = [*_weights(), f"{_BUILDERS} smokers", f"model = smokers(graph, weights, {form})"]
    else:
        function = {"matching": "matching", "flow": "maximum_flow", "cut": "maximum_cut"}[spec.kind]
        ends = [f", {name!r}" if name else f", graph.names[{at}]" for name, at in zip(spec.ends, (0, -1), strict=True)]
        call = f"model = {function}(graph{''.join(ends) * (spec.kind == 'flow')})"
        made = [f"{_LIFTING}.explain.graph_programs import {function}", call]
    return [*imports, *lines, *made]


def _weights() -> list[str]:
    return [f"{_BUILDERS} SmokersWeights", f"weights = {fields.smokers_weights()!r}"]


def _lift(shape: Outline, level: Level, ground: bool = False) -> str:
    how = "ground=True" if ground else f"partition={fields.method(shape, level)!r}"
    return f"lift(model, level={level!r}, {how}{', whole=True' * solve.whole(shape, level)})"


def _marginals(shape: Outline, algorithm: str) -> str:
    options = f"iterations={fields.ITERATIONS.value}, damping={fields.damping()}"
    return f"marginals(model, algorithm={algorithm!r}, {options}, partition={fields.method(shape, 'messages')!r})"


def _statements(view: str, spec: ModelSpec, shape: Outline) -> list[str]:
    level = fields.level(shape)
    grounded = [f"{_LIFTING}.annotated import annotate", f"ground = annotate(model, level={fields.lp_level(shape)})"]
    match view:
        case "hierarchy":
            lines = ["from liftlab.core import lift, marginals", f'print("MPLP", {_marginals(shape, "mplp")}.bound)']
            levels = [rung for rung in hierarchy.rungs(spec, shape) if rung.partition]
            return lines + [
                f'print("{rung.title}", {_lift(shape, rung.key)}.objective)'
                for rung in levels
                if rung.key != "bp" and rung.key != "mplp"
            ]
        case "messages":
            run = f"result = {_marginals(shape, fields.ALGORITHM.value)}"
            return ["from liftlab.core import marginals", run, "print(result.to_dict())"]
        case "matrix":
            return [
                *grounded,
                f"{_LIFTING}.folding.fold import fold",
                "from liftlab.core.lp.notation import row_text, lifted_name",
                f"partition = ground.partition({fields.method(shape, level)!r})",
                "lifted = fold(ground.program, partition)",
                "print(ground.program.size, lifted.size)",
                f"for row in lifted.matrix[:, [{matrix.variable(spec, shape).index}]].nonzero()[0]:",
                "    print(row_text(lifted, row, lifted_name))",
            ]
        case "locality":
            window = locality.result(spec, shape)
            cell = f"row={window.rows[window.cell[0]]}, column={window.columns[window.cell[1]]}"
            lines = [f"{_LIFTING}.explain.locality import entry_at, locality", "found = locality(ground)"]
            return [*grounded, *lines, f'print("k =", found.k, entry_at(ground, found, {cell}))']
        case "debug":
            return [*grounded, *_debug(fields.proposal(shape))]
        case "why":
            columns = ", ".join(f"ground.column({name!r})" for name in why.result(spec, shape).names)
            return [*grounded, f"{_LIFTING}.debugger import why_apart", f"print(why_apart(ground, {columns}))"]
    lines = ["from liftlab.core import lift", f"result = {_lift(shape, level)}", "print(result.to_dict())"]
    if fields.GROUND_TOO.value or solve.ground_is_quick(shape, level, solve.lifted(spec, shape, level).answer):
        lines.append(f'print("ground objective:", {_lift(shape, level, ground=True)}.objective)')
    return lines


def _debug(proposal: debugging.Proposal) -> list[str]:
    if isinstance(proposal.start, int):
        lines = [f"partition = ground.by_wl({proposal.start})"]
    else:
        lines = [
            "from liftlab.core.files import Source, read_source",
            f"{_LIFTING}.partition_files import read_partition",
        ]
        lines.append(f"partition = read_partition({_file(proposal.start)}, ground)")
    if steps := compute(debugging.fitting_steps, proposal):
        lines += [f"{_LIFTING}.debugger import Regrouping, regroup", "partition = regroup(ground, partition, ["]
        lines += [*(f"    {step!r}," for step in steps), "])"]
    return [*lines, f"{_LIFTING}.debugger import diagnose", "print(diagnose(ground, partition).to_dict())"]


def _figure() -> list[str]:
    if fields.FIGURE.value == "3":
        return [
            "from liftlab.core.graphs.gallery import named_graph",
            f"{_LIFTING}.explain.figures import node_partitions",
            'for name in ("frucht", "mckay"):',
            "    print(name, node_partitions(named_graph(name)))",
        ]
    lines = [
        *_weights(),
        f"{_LIFTING}.explain.figures import smokers_table",
        "for name, pair in smokers_table(weights).items():",
        "    print(name, pair.ground.ground, pair.lifted.lifted, pair.ground.objective, pair.lifted.objective)",
    ]
    swept = [
        f"{_LIFTING}.explain.figures import weight_sweep",
        f"for weight, pair in weight_sweep({fields.CLAUSE.value!r}, weights=weights).items():",
        "    print(weight, pair.ground.objective, pair.lifted.objective)",
    ]
    return lines + swept * (fields.FIGURE.value == "4b")
