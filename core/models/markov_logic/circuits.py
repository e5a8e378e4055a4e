"""A long ground formula as a tree of small factors, which has linear size where its table would have 2ⁿ entries.

Each inner node of the tree is a new variable that holds the value of a part of the formula. On a tree, level 0 and BP
see just what they would see in the table. An atom that occurs in several branches would close a loop, so its state
travels through the whole tree instead, as the *context* of each new variable.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.models.markov_logic.formulas import Operator, apply_operator

_PIECE = 3
"""A part of the formula with this many atoms is a leaf of the tree."""
_MOST_CONTEXT = 2
_TANGLED_TABLE = 16
"""A formula with more repeated atoms than the context holds stays one table, if it has at most this many atoms."""


class Gate(NamedTuple):
    operator: Operator
    operands: tuple["Residual", ...]


Residual: TypeAlias = Gate | int | bool
"""A ground formula. An open atom is the number of its variable, and what the evidence decides is a bool."""


def simplified(operator: Operator, operands: Sequence[Residual]) -> Residual:
    if operator in ("and", "or"):
        deciding = operator == "or"
        if any(operand is deciding for operand in operands):
            return deciding
        operands = [operand for operand in operands if not isinstance(operand, bool)] or [not deciding]
        return operands[0] if len(operands) == 1 else Gate(operator, tuple(operands))
    if operator == "count":
        return Gate(operator, tuple(operand for operand in operands if operand is not False))
    gate = Gate(operator, tuple(operands))
    return bool(_value(gate, {})) if next(_atoms(gate), None) is None else gate


def _atoms(formula: Residual) -> Iterator[int]:
    if isinstance(formula, Gate):
        for operand in formula.operands:
            yield from _atoms(operand)
    elif not isinstance(formula, bool):
        yield formula


def _value(formula: Residual, states: Mapping[int, Any]) -> Any:
    if isinstance(formula, Gate):
        return apply_operator(formula.operator, [_value(operand, states) for operand in formula.operands])
    return int(formula) if isinstance(formula, bool) else states[formula]


def renumbered(formula: Residual, numbers: dict[int, int]) -> Residual:
    """The formula's shape, with its atoms numbered as they come. `numbers` is filled in on the way.

    They count from 2, because Python takes 0 and 1 to equal the bools.
    """
    if isinstance(formula, Gate):
        return Gate(formula.operator, tuple([renumbered(operand, numbers) for operand in formula.operands]))
    return formula if isinstance(formula, bool) else numbers.setdefault(formula, len(numbers) + 2)


@dataclass(frozen=True)
class _Branch:
    operator: Operator
    parts: tuple["_Branch | _Piece", ...]


@dataclass(frozen=True)
class _Piece:
    formula: Residual
    atoms: tuple[int, ...]


def _tree(formula: Residual, most: int) -> _Branch | _Piece:
    """Halve long lists of operands, so that messages cross the tree in few iterations."""
    atoms = tuple(dict.fromkeys(_atoms(formula)))
    if len(atoms) <= most or not isinstance(formula, Gate):
        return _Piece(formula, atoms)
    parts: Sequence[Residual] = formula.operands
    if len(parts) > 2:
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        parts = [Gate(formula.operator, tuple(half)) for half in halves]
    return _Branch(formula.operator, tuple(_tree(part, most) for part in parts))


def _pieces(tree: _Branch | _Piece) -> Iterator[_Piece]:
    if isinstance(tree, _Piece):
        yield tree
    else:
        for part in tree.parts:
            yield from _pieces(part)


class FactorTree:
    """The factors of one shape of formula. Its variables are the shape's atoms, from 0, and then the new ones.

    A new variable's state is (its part's value) · `contexts` + (the joint state of the context's atoms).
    """

    def __init__(self, shape: Residual, scores: Floats) -> None:
        self._atom_count = len(set(_atoms(shape)))
        tree = _tree(shape, _PIECE)
        uses = Counter(atom for piece in _pieces(tree) for atom in piece.atoms)
        repeated = [atom for atom, times in uses.most_common() if times > 1]
        if len(repeated) > _MOST_CONTEXT and self._atom_count <= _TANGLED_TABLE:
            tree, repeated = _tree(shape, _TANGLED_TABLE), []
        self._context = repeated[:_MOST_CONTEXT]
        self._contexts = 2 ** len(self._context)
        self.states: list[int] = []
        """How many states each new variable has."""
        self._factors: dict[tuple[tuple[int, ...], bytes], list[tuple[int, ...]]] = {}
        root = self._add(tree)
        table = np.where(np.eye(self._contexts)[:, None] == 1, scores[:, None], -np.inf)
        self._put([atom - 2 for atom in self._context], root, table.reshape(*[2] * len(self._context), -1))

    def factors(self) -> Iterator[tuple[list[tuple[int, ...]], Floats]]:
        """Each distinct table, with its scopes."""
        for (shape, entries), scopes in self._factors.items():
            yield scopes, np.frombuffer(entries).reshape(shape)

    def _put(self, inputs: Sequence[int], output: int, table: Floats) -> None:
        self._factors.setdefault((table.shape, table.tobytes()), []).append((*inputs, output))

    def _add(self, tree: _Branch | _Piece) -> int:
        """Add the factors of a tree. Returns the variable at its top."""
        if isinstance(tree, _Piece):
            own = [atom for atom in tree.atoms if atom not in self._context]
            inputs, table = [atom - 2 for atom in own], self._piece_table(tree.formula, own)
        else:
            inputs = [self._add(part) for part in tree.parts]
            lengths = tuple(self.states[variable - self._atom_count] for variable in inputs)
            table = _branch_table(tree.operator, lengths, self._contexts)
        self.states.append(table.shape[-1])
        self._put(inputs, self._atom_count + len(self.states) - 1, table)
        return self._atom_count + len(self.states) - 1

    def _piece_table(self, formula: Residual, own: list[int]) -> Floats:
        grid = np.indices([2] * (len(own) + len(self._context)))
        values = np.broadcast_to(_value(formula, dict(zip([*own, *self._context], grid, strict=True))), grid.shape[1:])
        values = values.reshape(*[2] * len(own), 1, self._contexts)
        possible = np.arange(_value_count(formula.operator if isinstance(formula, Gate) else "and"))
        return np.where(values == possible[:, None], 0.0, -np.inf).reshape(*[2] * len(own), -1)


def _value_count(operator: Operator) -> int:
    return 3 if operator == "count" else 2


@cache
def _branch_table(operator: Operator, lengths: tuple[int, ...], contexts: int) -> Floats:
    """Allows the joint states in which the last variable has the operator's value, and all have one context."""
    values, context = np.divmod(np.indices([*lengths, _value_count(operator) * contexts]), contexts)
    fits = (values[-1] == apply_operator(operator, list(values[:-1]))) & (context == context[0]).all(axis=0)
    return np.where(fits, 0.0, -np.inf)
