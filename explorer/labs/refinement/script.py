"""The Python lines that reproduce what the Refinement lab shows."""

from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.script import graph_lines
from liftlab.explorer.labs.refinement import fields
from liftlab.explorer.labs.refinement.work import matrices, reasons
from liftlab.explorer.views.compute import compute

_SYMMETRY = "from liftlab.core.symmetry"


def script() -> str:
    imports, lines = graph_lines(GRAPH.spec)
    view = fields.FRACTIONAL.value if fields.VIEW.value == "fractional" else fields.VIEW.value
    if view in ("compare", "iso-lp"):
        more_imports, more_lines = graph_lines(fields.OTHER.spec, "other")
        imports, lines = imports + more_imports, lines + more_lines
    statements = _statements(view, fields.dimension())
    imports += [line for line in statements if line.startswith("from ")]
    lines += [line for line in statements if not line.startswith("from ")]
    return "\n".join([*sorted(set(imports)), "", *lines, ""])


def _statements(view: str, k: int) -> list[str]:
    refined = ["from liftlab.core import refine", f"result = refine(graph, k={k})"]
    match view:
        case "why":
            reason = compute(reasons.explanation, GRAPH.spec, k, fields.FIRST.value, fields.SECOND.value).reason
            asked = f"print(why_apart(result, {reason.first}, {reason.second}))  # nodes by their place in graph.names"
            return [*refined, f"{_SYMMETRY}.reasons import why_apart", asked]
        case "compare":
            return [
                "from liftlab.core import compare",
                f"{_SYMMETRY}.hierarchy import separation",
                f"print(compare(graph, other, k={k}, isomorphism=True).to_dict())",
                f'print("smallest k:", separation(graph, other, up_to={k}).smallest_k)',
            ]
        case "hierarchy":
            return [
                f"{_SYMMETRY}.hierarchy import hierarchy",
                f"ladder = hierarchy(graph, up_to={k})",
                'print("classes at k = 1, 2, ..., then orbits:", ladder.levels.counts.tolist())',
                'print("group order:", ladder.group.order, "reached at k =", ladder.reached)',
            ]
        case "quotient":
            arcs = 'print(*quotient(graph, result.nodes.colours).arcs, sep="\\n")  # classes count from 0'
            return [*refined, f"{_SYMMETRY}.quotient import quotient", arcs]
        case "matrix":
            return [
                *refined,
                f"{_SYMMETRY}.fractional import averaging_matrix, violation",
                f"{_SYMMETRY}.structure import Structure",
                "x = averaging_matrix(result.nodes.colours)",
                'print(x, "largest error:", violation(Structure.of_graphs(graph), x))',
            ]
        case "aut-lp":
            send = fields.SEND.value if compute(matrices.aut_lp, GRAPH.spec, fields.SEND.value).sent else None
            entry = f", (graph.number({send[0]!r}), graph.number({send[1]!r}))" if send else ""
            return [f"{_SYMMETRY}.fractional import solve_aut_lp", f"print(solve_aut_lp(graph{entry}))"]
        case "iso-lp":
            return [f"{_SYMMETRY}.fractional import solve_iso_lp", "print(solve_iso_lp(graph, other))"]
        case "eq4":
            return [*refined, f"{_SYMMETRY}.sherali_adams import check_transfer", "print(check_transfer(result))"]
    by_round = 'print("classes by round:", result.tuples.counts.tolist())'
    if view == "tuples":
        return [*refined, by_round, f"print(result.nodes_first(result.tuples.colours).reshape([graph.n] * {k}) + 1)"]
    return [*refined, by_round, "print(result.to_dict())"]
