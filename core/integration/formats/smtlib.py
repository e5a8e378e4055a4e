"""Read SMT-LIB, with pywmi's `weight` and `query` commands, and a `mean` command in their manner."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from itertools import combinations, pairwise, repeat
from typing import NamedTuple

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.integration.formats.places import check_subterms, located
from liftlab.core.integration.formula.expressions import (
    COMPARISONS,
    FALSE,
    TRUE,
    Expr,
    Recursion,
    apply,
    bottom_up,
    chain,
    constant,
    expect,
    rebuild,
    unwind,
    variable,
)
from liftlab.core.integration.formula.problem import Problem, Role, Statement
from liftlab.core.integration.formula.rationals import DECIMAL, parse_decimal
from liftlab.core.limits import FORMULA_DEPTH, FORMULA_SIZE

_TOKEN = re.compile(r';[^\n]*|[()]|\|[^|]*\||"[^"]*"|[^\s();|"]+|["|]')
_IGNORED = ("set-logic", "set-info", "set-option", "check-sat", "get-model", "get-value", "get-info", "echo")
_STATEMENTS: dict[str | None, Role] = {"weight": "weight", "query": "query", "mean": "mean"}
_DECLARATIONS = ("declare-const", "declare-fun", "define-const", "define-fun", "define-sort")
_PLAIN = {op: op for op in ("and", "or", "not", "ite", "abs", "exp", "+", "-", "*", "/", "^")} | {"pow": "^"}


class _Form(NamedTuple):
    """A word, or a bracketed list of forms, with its offset in the text."""

    at: int
    word: str | None
    parts: list["_Form"]

    @property
    def name(self) -> str:
        if self.word is None:
            raise InputError("a name is expected here")
        return self.word.strip("|")


class _Macro(NamedTuple):
    parameters: list[Expr]
    body: Expr | _Form
    """A form if it makes sense only once the arguments are known, as when a parameter divides."""


def read_smtlib(source: Source, known: Mapping[str, Expr] | None = None, role: Role = "support") -> Problem:
    """Read a problem or, given the `known` variables of one, a part of it whose assertions have this role."""
    check_subterms(source, _TOKEN, 2)
    reader = _Reader(source, known or {}, role)
    with located(source, lambda: reader.at):
        for form in reader.forms():
            reader.command(form)
    definitions = {
        name: body for name, (formal, body) in reader.macros.items() if not formal and isinstance(body, Expr)
    }
    return Problem(reader.variables, tuple(reader.statements), source.name, reader.declared_at, definitions, "SMT-LIB")


class _Reader:
    def __init__(self, source: Source, known: Mapping[str, Expr], role: Role) -> None:
        self.source, self.role, self.at, self.size = source, role, 0, 0
        self.variables: dict[str, Expr] = {}
        self.declared_at: dict[str, int] = {}
        self.statements: list[Statement] = []
        self.macros: dict[str, _Macro] = {}
        self.sorts: dict[str, str | None] = {"Real": "Real", "Bool": "Bool"}
        self.globals = dict(known)
        self.scopes: defaultdict[str, list[Expr]] = defaultdict(list)
        self.labels: dict[str, Expr] = {}
        self.rereading = 0
        self.line_ends: list[int] = []

    def forms(self) -> list[_Form]:
        stack = [_Form(0, None, [])]
        for count, match in enumerate(_TOKEN.finditer(self.source.text)):
            word, self.at = match[0], match.start()
            if count % 1024 == 0:
                FORMULA_DEPTH.check(len(stack), "The formula")
            if word == "(":
                stack.append(_Form(self.at, None, []))
                stack[-2].parts.append(stack[-1])
            elif word == ")":
                if len(stack) == 1:
                    raise InputError("this bracket closes nothing")
                if [part.word for part in stack.pop().parts[:2]] == ["exit"] and len(stack) == 1:
                    stack[0].parts.pop()
                    break
            elif word in ('"', "|"):
                raise InputError(f"this {word} is never closed")
            elif word[0] != ";":
                stack[-1].parts.append(_Form(self.at, word, []))
        if len(stack) > 1:
            self.at = stack[1].at
            raise InputError("this bracket is never closed")
        self.line_ends = [match.start() for match in re.finditer("\n", self.source.text)]
        return stack[0].parts

    def command(self, form: _Form) -> None:
        self.at, line = form.at, bisect_left(self.line_ends, form.at) + 1
        head, args = form.parts[0].word if form.parts else None, form.parts[1:]
        match head, args:
            case ("declare-const", [name, sort]) | ("declare-fun", [name, _Form(word=None, parts=[]), sort]):
                declared = variable(name.name, self.is_boolean(sort, name.name))
                if name.name in self.macros or self.variables.setdefault(name.name, declared).op != declared.op:
                    raise InputError(f"{name.name} is declared twice, in different ways")
                self.declared_at[name.name], self.globals[name.name] = line, self.variables[name.name]
            case "define-fun", [name, _Form(word=None) as parameters, sort, body]:
                formal = {key: variable(key, self.is_boolean(kind, key)) for key, kind in self.pairs(parameters)}
                labels = dict(self.labels) if formal else self.labels  # a named term cannot hold a parameter
                self.define(name, self.macro(name.name, formal, body, self.is_boolean(sort, name.name)))
                self.labels = labels
            case "define-const", [name, sort, body]:
                self.define(name, self.macro(name.name, {}, body, self.is_boolean(sort, name.name)))
            case "define-sort", [name, _Form(word=None), sort]:
                if name.name in self.sorts:
                    raise InputError(f"the sort {name.name} is defined twice")
                self.sorts[name.name] = self.sort(sort)
            case "assert" | "weight" | "query" | "mean", [body]:
                expr, self.at = unwind(self.expression(body)), form.at
                self.statements.append(Statement(_STATEMENTS.get(head, self.role), expr, line))
            case _ if head in ("assert", *_STATEMENTS, *_DECLARATIONS):
                raise InputError(f"{head} has the wrong arguments here")
            case _ if head not in _IGNORED:
                raise InputError(f"the command {head} is not supported" if head else "a command is expected here")

    def define(self, name: _Form, macro: _Macro) -> None:
        if name.name in self.variables or name.name in self.macros:
            self.at = name.at
            raise InputError(f"{name.name} is declared twice")
        self.macros[name.name] = macro
        self.globals.pop(name.name, None)

    def label(self, expr: Expr, attributes: list[_Form]) -> Expr:
        """(! TERM :named n) lets n stand for the term from here on, unless n is also declared."""
        self.labels.update({name.name: expr for key, name in pairwise(attributes) if key.word == ":named"})
        return expr

    def macro(self, name: str, formal: dict[str, Expr], body: _Form, is_formula: bool) -> _Macro:
        try:
            return _Macro(list(formal.values()), expect(unwind(self.within(formal, body)), is_formula, name))
        except InputError:
            self.scopes.clear()
            self.rereading = 0
        numbers = {key: expr if expr.is_formula else constant(2 + at) for at, (key, expr) in enumerate(formal.items())}
        expect(unwind(self.within(numbers, body)), is_formula, name)
        return _Macro(list(formal.values()), body)

    def is_boolean(self, sort: _Form, name: str) -> bool:
        if (found := self.sort(sort)) not in ("Real", "Bool"):
            self.at = sort.at
            raise InputError(f"{name} has the sort {found or 'shown here'}, and only Real and Bool are supported")
        return found == "Bool"

    def sort(self, form: _Form) -> str | None:
        """What a sort's name stands for. None for a sort with parameters."""
        return form.word and self.sorts.get(form.name, form.name)

    def pairs(self, form: _Form) -> list[tuple[str, _Form]]:
        self.at = form.at
        if form.word or any(len(pair.parts) != 2 for pair in form.parts):
            raise InputError("a list of pairs is expected here, such as ((x 1) (y 2))")
        pairs = [(pair.parts[0].name, pair.parts[1]) for pair in form.parts]
        if len(dict(pairs)) < len(pairs):
            raise InputError("this list binds a name twice")
        return pairs

    def within(self, bound: dict[str, Expr], body: _Form) -> Recursion[Expr]:
        for name, expr in bound.items():
            self.scopes[name].append(expr)
        result = yield self.expression(body)
        for name in bound:
            self.scopes[name].pop()
        return result

    def expression(self, form: _Form) -> Recursion[Expr]:
        self.at = form.at
        if self.rereading:
            self.size += 8
            FORMULA_SIZE.check(self.size, "Expanding the macros")
        if form.word is not None:
            return self.leaf(form)
        if not form.parts:
            raise InputError("these brackets are empty")
        head, *rest = form.parts
        if head.word == "let" and len(rest) == 2:
            bound = {}
            for name, value in self.pairs(rest[0]):
                bound[name] = yield self.expression(value)
            return (yield self.within(bound, rest[1]))
        if head.word in ("forall", "exists"):
            raise InputError("quantifiers are not supported")
        if head.word == "!" and rest:
            return self.label((yield self.expression(rest[0])), rest[1:])
        args = []
        for part in rest:
            args.append((yield self.expression(part)))
        self.at = form.at
        return (yield self.expand(head.name, args)) if head.name in self.macros else self.call(head.name, args)

    def leaf(self, form: _Form) -> Expr:
        if form.word and DECIMAL.fullmatch(form.word):
            return constant(parse_decimal(form.word))
        if form.word in ("true", "false"):
            return TRUE if form.word == "true" else FALSE
        if scope := self.scopes[form.name]:
            return scope[-1]
        if form.name in self.globals:
            return self.globals[form.name]
        if form.name in self.macros:
            return unwind(self.expand(form.name, []))
        if form.name in self.labels:
            return self.labels[form.name]
        raise InputError(f"the name {form.name} is unknown: it is never declared")

    def call(self, op: str, args: list[Expr]) -> Expr:
        if op == "*" and len(args) > 1 and len(set(args)) == 1:
            return apply("^", args[0], constant(len(args)))
        if op in _PLAIN:
            return apply(_PLAIN[op], *args)
        if op == "to_real" and len(args) == 1:
            return args[0]
        if op not in (*COMPARISONS, "=>", "xor", "distinct"):
            raise InputError(f"{op} is not supported: comparisons must be linear, and weights polynomial")
        if len(args) < 2:
            raise InputError(f"{op} takes at least 2 arguments")
        if op == "=>":
            return reduce(lambda then, condition: apply("->", condition, then), reversed(args))
        if op == "xor":
            return reduce(lambda a, b: apply("xor", a, b), args)
        if op == "distinct":
            FORMULA_SIZE.check(len(args) ** 2, "distinct")
            return apply("and", *(apply("!=", *pair) for pair in combinations(args, 2)))
        return chain(repeat(op), args)

    def expand(self, name: str, args: list[Expr]) -> Recursion[Expr]:
        parameters, body = self.macros[name]
        if len(args) != len(parameters):
            raise InputError(f"{name} takes {len(parameters)} arguments, not {len(args)}")
        done = {formal: expect(arg, formal.is_formula, name) for formal, arg in zip(parameters, args, strict=True)}
        if isinstance(body, _Form):
            outer, self.scopes = self.scopes, defaultdict(list)
            self.rereading += 1
            result = yield self.within({formal.value: arg for formal, arg in done.items()}, body)
            self.scopes, self.rereading = outer, self.rereading - 1
            return result
        result = bottom_up(body, rebuild, done) if args else body
        self.size += 4 * len(done)
        FORMULA_SIZE.check(self.size, "Expanding the macros")
        return result
