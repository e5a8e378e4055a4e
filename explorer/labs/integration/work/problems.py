"""A problem's graph, its answer, what lies behind a node or an edge, and its files."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError, LimitError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.layout import layout
from liftlab.core.integration.analysis.hardness import Hardness, hardness
from liftlab.core.integration.analysis.region import behind
from liftlab.core.integration.answer import Clause, Integral
from liftlab.core.integration.api import integrate_model
from liftlab.core.integration.formats.reading import problem_format, read_problem
from liftlab.core.integration.formats.writing import Format, write_problem
from liftlab.core.integration.formula.checks import conflicting
from liftlab.core.integration.formula.model import Factor, Model, compile_problem
from liftlab.core.integration.formula.primal_graph import centred_forest
from liftlab.core.integration.formula.problem import Problem, Role
from liftlab.core.integration.methods.request import Request
from liftlab.core.limits import DRAWN_VARIABLES
from liftlab.core.progress import presenting

Clauses = list[tuple[Role, Clause]]


@dataclass(frozen=True)
class Outline:
    """The primal graph, and how the problem was read."""

    names: list[str]
    booleans: frozenset[str]
    edges: list[tuple[str, str]]
    positions: Floats | None
    """None if it is too large to draw."""
    read_as: str
    remarks: tuple[str, ...]
    parts: int
    """The number of its connected components."""
    is_polynomial: bool

    @property
    def loops(self) -> int:
        """How many edges must go to leave no loop."""
        return len(self.edges) - len(self.names) + self.parts

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def edge_numbers(self) -> dict[frozenset[str], int]:
        return {frozenset(edge): number for number, edge in enumerate(self.edges)}


@dataclass(frozen=True)
class Answer:
    integral: Integral
    refusal: str = ""
    """Why the queries have no answer, though Z has."""


@lru_cache(maxsize=2)
def model_of(source: Source) -> Model:
    return compile_problem(read_problem(source))


def outline(source: Source) -> Outline:
    model = model_of(source)
    parts = list(centred_forest(model.neighbours).values()).count(None)
    found = Outline(
        list(model.box), model.booleans, model.edges, None, model.read_as, model.remarks, parts, model.is_polynomial
    )
    if len(found.names) > DRAWN_VARIABLES.value:
        return found
    pairs = [(found.numbers[a], found.numbers[b]) for a, b in found.edges]
    return replace(found, positions=layout(Graph.of(found.names, pairs)))


def answer(source: Source, request: Request) -> Answer:
    model = model_of(source)
    try:
        with presenting(Answer):
            return Answer(integrate_model(model, request))
    except InputError as refusal:
        if not ((model.queries or model.means) and conflicting(model)):
            raise
        return Answer(integrate_model(replace(model, queries=(), means=()), request), str(refusal))


def marginals(source: Source, request: Request) -> Integral:
    return integrate_model(replace(model_of(source), queries=(), means=()), request)


def _listed(factors: list[Factor]) -> Clauses:
    return [(factor.role, Clause.of(factor)) for factor in factors]


def conflict(source: Source) -> Clauses:
    return _listed(conflicting(model_of(source)))


def clauses(source: Source, names: tuple[str, ...]) -> Clauses:
    return _listed(behind(model_of(source), names))


def hardness_of(source: Source) -> Hardness:
    return hardness(model_of(source).neighbours)


def editable(file: Source) -> str:
    """A file in the editor's syntax. One whose shared subterms would be too many when written out stays as it is."""
    problem = read_problem(file)
    compile_problem(problem)
    try:
        return file.text if problem_format(file) == "text" else write_problem(problem)
    except LimitError:
        return file.text


def extended(source: Source, file: Source, role: Role) -> str:
    """The problem's text, with a weight, evidence or query file added at its end."""
    before = read_problem(source)
    parts = {role: file}
    after = read_problem(before, parts.get("weight"), [parts.get("query")], parts.get("given"))
    compile_problem(after)
    if problem_format(source) != "text":
        return write_problem(after)
    new = {name: expr for name, expr in after.variables.items() if name not in before.variables}
    return f"{source.text.rstrip()}\n\n{write_problem(Problem(new, after.statements[len(before.statements) :]))}"


def exported(source: Source, form: Format) -> str:
    return source.text if form == problem_format(source) else write_problem(read_problem(source), form)
