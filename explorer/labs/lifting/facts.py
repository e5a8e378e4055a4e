"""The computed values that lessons quote and check, for the model and the level that are set."""

from collections.abc import Callable
from typing import TypeVar

from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.lifting import fields, locality, matrix, messages, polytope, scale, solve, why
from liftlab.explorer.labs.lifting.work import debugging
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline, outline
from liftlab.explorer.labs.lifting.work.solving import Answer
from liftlab.explorer.views.compute import compute

T = TypeVar("T")


def _shape() -> Outline:
    return compute(outline, fields.spec())


def _of(result: Callable[[ModelSpec, Outline], T]) -> T:
    return result(fields.spec(), _shape())


def _lifted(level: Level | None = None) -> Answer:
    return _of(lambda spec, shape: solve.lifted_answer(spec, shape, fields.level(shape) if level is None else level))


def _verdict() -> debugging.Verdict:
    return compute(debugging.verdict, fields.proposal(_shape()))


def _objectives() -> debugging.Objectives:
    return compute(debugging.objectives, fields.proposal(_shape()))


FACTS: dict[str, Callable[[], object]] = {
    "objective": lambda: _lifted().value,
    "ground_objective": lambda: _of(lambda spec, shape: solve.ground(spec, shape, fields.level(shape))).value,
    "map_value": lambda: _lifted("exact").value,
    "decoded_score": lambda: _lifted().score,
    "gap": lambda: _lifted().gap,
    "tight": lambda: _lifted().gap == 0,
    "fractional": lambda: _lifted().fractional,
    "classes": lambda: _lifted().classes,
    "partition": lambda: _lifted().partition,
    "ground_variables": lambda: _lifted().ground.variables,
    "ground_constraints": lambda: _lifted().ground.constraints,
    "lifted_variables": lambda: (size := _lifted().lifted) and size.variables,
    "lifted_constraints": lambda: (size := _lifted().lifted) and size.constraints,
    "folds": lambda: _lifted().lifted != _lifted().ground,
    "used_variables": lambda: _lifted().used.variables,
    "messages": lambda: messages.result(fields.spec(), _shape(), fields.ALGORITHM.value).lifted.messages,
    "ground_messages": lambda: messages.result(fields.spec(), _shape(), fields.ALGORITHM.value).ground_messages,
    "class_size": lambda: _of(matrix.variable).size,
    "locality": lambda: _of(locality.result).k,
    "anonymous_forms": lambda: _of(locality.result).forms,
    "equitable": lambda: not _verdict().witness,
    "proposed_classes": lambda: _verdict().size.variables,
    "repaired_classes": lambda: _objectives().repaired,
    "proposed_objective": lambda: _objectives().given,
    "true_objective": lambda: _objectives().true,
    "lost": lambda: _objectives().lost,
    "can_merge": lambda: not _of(why.result).reasons,
    "evidence_to_blame": lambda: _of(why.result).by_evidence,
    "blamed_evidence": lambda: ", ".join(_of(why.result).evidence),
    "marginal_corners": lambda: len(_of(polytope.result).corners.get("marginal", ())),
    **scale.FACTS,
}
