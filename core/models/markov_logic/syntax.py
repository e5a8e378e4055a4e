"""The statements of an `.mln` file: domains, predicates and weighted formulas."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from liftlab.core.files import Source
from liftlab.core.models.markov_logic.domains import Domain
from liftlab.core.models.markov_logic.facts import declare_domain
from liftlab.core.models.markov_logic.formulas import Atom, Connective, Operator, Quantified, Variable, negation_of
from liftlab.core.models.markov_logic.network import Rule
from liftlab.core.models.markov_logic.parsing import FormulaReader, own_tokens, parse_tree
from liftlab.core.models.markov_logic.statements import MlnStatement, with_includes
from liftlab.core.models.markov_logic.weights import NUMBER, split_weight

_ARGUMENT = re.compile(r"\s*(\w+)(?:\s+\w+)?\s*([!?]?)\s*")
_DECLARATION = re.compile(
    rf"(\*?)\s*([^\W\d][\w'-]*|\w[\w'-]*(?=\s*\())\s*(?:\(([\w\s,!?]*)\)(?:\s+({NUMBER})\s+({NUMBER}))?)?"
)
_FUNCTION = re.compile(r"\w+\s+\w+\s*\([\w\s,]*\)")
_PROBABILITY = re.compile(rf"[PR]\(.*\)\s*=\s*{NUMBER}")
_FOR_LEARNERS = re.compile(r"#(fixweight|fixWeightFreq|unique\s*\{.*\})\Z", re.IGNORECASE)
_MOST_ARGUMENTS = 16
_NO_WEIGHT = (
    "this formula has no weight, as in a template for learning, and liftlab does not learn. "
    "A formula needs a weight before it, or a full stop after it to make it hard"
)


@dataclass
class Declarations:
    """What an `.mln` file says."""

    domains: dict[str, Domain] = field(default_factory=dict)
    predicates: dict[str, tuple[str, ...]] = field(default_factory=dict)
    starred: set[str] = field(default_factory=set)
    """The predicates that are declared closed."""
    exclusive: set[str] = field(default_factory=set)
    """The predicates with a `!` or `?` argument."""
    rules: list[Rule] = field(default_factory=list)


def parse_network(source: Source, folder: Path | None = None) -> Declarations:
    """`folder` is where included files are. Without it none is opened."""
    declared, weighted = Declarations(), []
    for statement in with_includes(source, folder):
        if declare_domain(declared.domains, statement) or _FOR_LEARNERS.match(statement.text):
            continue
        weight, rest = split_weight(statement, declared.predicates)
        if weight is not None and rest.text.endswith("."):
            raise statement.error("a formula has a weight or a final full stop (hard), not both")
        if rest.text.endswith("."):
            weight, rest = math.inf, rest._replace(text=rest.text[:-1])
        if weight is not None:
            weighted.append((weight, rest, parse_tree(rest)))
        elif not _declare_predicate(declared, statement):
            _refuse(statement)
    if not declared.predicates:
        raise source.error("no predicate is declared; declare one as in Smokes(person)")
    marked = any(word[:1] == "?" for *_, tree in weighted for node in tree.iter_subtrees() for word in own_tokens(node))
    for weight, statement, tree in weighted:
        for formula in FormulaReader(statement, tree, declared.predicates, declared.domains, marked).formulas():
            forbidden = weight == -math.inf
            declared.rules.append(
                Rule(math.inf if forbidden else weight, negation_of(formula) if forbidden else formula, statement.line)
            )
    return declared


def _refuse(statement: MlnStatement) -> None:
    if statement.text.startswith(("#", "$")):
        raise statement.error(f"{statement.text.split()[0][:40]} is not read")
    if _FUNCTION.fullmatch(statement.text) and not statement.text.lower().startswith(("exist", "forall")):
        raise statement.error(
            "functions are not read; use a predicate with a ! argument, as in Mother(person, person!)"
        )
    if _PROBABILITY.fullmatch(statement.text):
        raise statement.error("a constraint on a probability is not read, since its weight would have to be learnt")
    parse_tree(statement)
    raise statement.error(_NO_WEIGHT)


def _declare_predicate(declared: Declarations, statement: MlnStatement) -> bool:
    found = _DECLARATION.fullmatch(statement.text)
    if not found or found[2] in declared.predicates:
        return False
    star, name, listed, if_true, if_false = found.groups()
    matches = [_ARGUMENT.fullmatch(argument) for argument in listed.split(",")] if listed and listed.strip() else []
    if not all(matches):
        return False
    arguments = [(match[1], match[2]) for match in matches if match]
    if len(arguments) > _MOST_ARGUMENTS:
        raise statement.error(f"{name} has more than {_MOST_ARGUMENTS} arguments")
    declared.predicates[name] = tuple(kind for kind, _ in arguments)
    for kind, _ in arguments:
        declared.domains.setdefault(kind, Domain())
    if star:
        declared.starred.add(name)
    variables = tuple(Variable(f"x{at}", kind) for at, (kind, _) in enumerate(arguments))
    atom, marks = Atom(name, variables), [mark for _, mark in arguments]
    if any(marks):
        declared.exclusive.add(name)
        count = Quantified("count", tuple(v for v, mark in zip(variables, marks, strict=True) if mark), atom)
        how_many: Operator = "at most one" if "?" in marks else "exactly one"
        declared.rules.append(Rule(math.inf, Connective(how_many, (count,)), statement.line))
    if if_true:  # Forclift's factors for a true and for a false atom
        if not all(0 < float(factor) < math.inf for factor in (if_true, if_false)):
            raise statement.error("the two weights after a predicate must be above 0")
        declared.rules.append(Rule(math.log(float(if_true)), atom, statement.line))
        declared.rules.append(Rule(math.log(float(if_false)), negation_of(atom), statement.line))
    return True
