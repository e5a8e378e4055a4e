"""From the text of one formula to typed formulas."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import product

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from liftlab.core.models.markov_logic.domains import Domain
from liftlab.core.models.markov_logic.facts import argument_types, number_named
from liftlab.core.models.markov_logic.formulas import (
    Atom,
    Connective,
    Formula,
    Operator,
    Quantified,
    Term,
    TermComparison,
    Variable,
    negation_of,
)
from liftlab.core.models.markov_logic.statements import MlnStatement

_Node = Tree[Token]

_OPERATORS: dict[str, Operator] = {"conjunction": "and", "disjunction": "or", "iff": "iff", "negation": "not"}
_DEEPEST = 150
_MOST_VARIABLES = 16
_MOST_STARS = 10


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


def parse_tree(statement: MlnStatement) -> _Node:
    source, line, indent, text = statement
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise source.error("the formula ends too early", line + text.count("\n"), None) from None
        found = error.char if isinstance(error, UnexpectedCharacters) else getattr(error, "token", "")
        hint = "; functions and arithmetic are not read" if str(found)[:1] in tuple("(+-/") else ""
        column = error.column + (indent if error.line == 1 else 0)
        raise source.error(f"unexpected {found[:40]} in a formula{hint}", line + error.line - 1, column) from None


def own_tokens(node: _Node) -> list[str]:
    """The node's own tokens. A `+` asks a learner for a weight for each constant, and means nothing here."""
    return [child.removeprefix("+").lstrip() for child in node.children if isinstance(child, Token)]


class FormulaReader:
    """Tells one formula's variables from its constants, and adds the constants to their domains.

    Where a file writes its variables as `?x` (`marked`), every other term is a constant. Otherwise a variable starts
    with a small letter, unless the file declares that name as a constant of the argument's type.
    """

    def __init__(
        self,
        statement: MlnStatement,
        tree: _Node,
        predicates: Mapping[str, tuple[str, ...]],
        domains: Mapping[str, Domain],
        marked: bool,
    ) -> None:
        self._statement, self._tree, self._marked = statement, tree, marked
        self._predicates, self._domains = predicates, domains
        self._nodes: list[_Node] = list(tree.iter_subtrees_topdown())  # type: ignore[no-untyped-call]
        self._quantified = {name for node in self._nodes if node.data == "variables" for name in own_tokens(node)}
        self._variables: dict[str, Variable] = {}
        self._starred: dict[int, bool] = {}

    def formulas(self) -> list[Formula]:
        """One formula for each way to give the starred literals a sign."""
        for node in self._nodes:
            if node.data == "atom":
                self._note_terms(*own_tokens(node))
        stars = [id(node) for node in self._nodes if node.data == "either_sign"]
        if len(self._variables) > _MOST_VARIABLES or len(stars) > _MOST_STARS:
            raise self._statement.error(f"a formula may have {_MOST_VARIABLES} variables and {_MOST_STARS} stars")
        formulas = []
        for negated in product((False, True), repeat=len(stars)):
            self._starred = dict(zip(stars, negated, strict=True))
            formulas.append(self._formula(self._tree, 0))
        return formulas

    def _looks_variable(self, term: str) -> bool:
        return term.startswith("?") or (term[:1].islower() and (not self._marked or term in self._quantified))

    def _note_terms(self, predicate: str, *terms: str) -> None:
        types = argument_types(self._predicates, predicate, len(terms), self._statement.error)
        for term, kind in zip(terms, types, strict=True):
            declared = term not in self._quantified and self._domains[kind].find(term) is not None
            if not term:
                raise self._statement.error("a + stands before a variable")
            if declared or not self._looks_variable(term):
                self._domains[kind].add(term)
            elif (known := self._variables.setdefault(term, Variable(term, kind))).type != kind:
                raise self._statement.error(f"the variable {term} is both a {known.type} and a {kind}")

    def _formula(self, node: _Node, depth: int) -> Formula:
        if depth > _DEEPEST:
            raise self._statement.error("this formula is nested too deeply")
        if node.data == "atom":
            predicate, *terms = own_tokens(node)
            return Atom(predicate, tuple(map(self._argument, terms, self._predicates[predicate])))
        if node.data == "comparison":
            return self._comparison(*own_tokens(node))
        children = [child for child in node.children if isinstance(child, Tree)]
        operands = [self._formula(child, depth + 1) for child in children if child.data != "variables"]
        if node.data in ("exists", "forall"):
            variables = tuple(map(self._bound, dict.fromkeys(own_tokens(children[0]))))
            return Quantified("or" if node.data == "exists" else "and", variables, operands[0])
        if node.data == "either_sign":
            return negation_of(operands[0]) if self._starred[id(node)] else operands[0]
        if node.data == "implication":
            if len(operands) > 2:
                raise self._statement.error("A => B => C is read in two ways; write (A => B) => C or A => (B => C)")
            return Connective("or", (negation_of(operands[0]), operands[1]))
        return Connective(_OPERATORS[node.data], tuple(operands))

    def _argument(self, term: str, kind: str) -> Term:
        variable = self._variables.get(term)
        return variable if variable and variable.type == kind else term

    def _bound(self, name: str) -> Variable:
        if not self._looks_variable(name):
            raise self._statement.error("a quantified variable starts with a small letter")
        if name not in self._variables:
            raise self._statement.error(f"the variable {name} is in no atom, so it has no type")
        return self._variables[name]

    def _compared(self, term: str) -> Term:
        declared = any(domain.find(term) is not None for domain in self._domains.values())
        return self._bound(term) if term in self._variables or (self._looks_variable(term) and not declared) else term

    def _comparison(self, left: str, relation: str, right: str) -> Formula:
        one, other = self._compared(left), self._compared(right)
        if relation in ("=", "!=", "=/="):
            return TermComparison((one, other)) if relation == "=" else negation_of(TermComparison((one, other)))
        for term in (one, other):
            if isinstance(term, str) and math.isnan(number_named(term)):
                raise self._statement.error(f"{relation} compares numbers, and {term} is none")
        less = TermComparison((one, other) if relation in ("<", ">=") else (other, one), ordered=True)
        return less if relation in ("<", ">") else negation_of(less)
