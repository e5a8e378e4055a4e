"""The computed values that lessons quote and check, for the problem and the options that are set."""

import math
from collections.abc import Callable
from dataclasses import replace

from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.analysis.comparison import CORRECTED, NONE, POSTER
from liftlab.core.integration.analysis.hardness import Hardness
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.exact.story import Message, Story
from liftlab.explorer.labs.integration import compare, compensate, fields, hardness, marginals, messages, relax, subsets
from liftlab.explorer.labs.integration.pictures import Shown
from liftlab.explorer.labs.integration.work import estimates
from liftlab.explorer.labs.integration.work.estimates import Compensation
from liftlab.explorer.views.compute import compute


def _integral() -> Integral:
    return marginals.answer(Shown.of()).integral


def _beside() -> Integral:
    return _integral().check or _integral()


def _structure() -> Hardness:
    """Of the graph on the screen."""
    return hardness.result(Shown.of(subsets.demonstration().source if fields.VIEW.value == "subset-sum" else None))


def _story() -> Story:
    story = messages.result(Shown.of())
    if isinstance(story, str):
        raise LimitError(story)
    return story


def _message() -> Message | None:
    sent = subsets.sums(subsets.demonstration().story) if fields.VIEW.value == "subset-sum" else _story().messages
    return sent[fields.MESSAGE.within(len(sent))] if sent else None


def _compensation() -> Compensation:
    if not (found := compensate.result(Shown.of())):
        raise InputError("ReCoIn removes no edge from this problem")
    return found


def _costliest() -> str | None:
    found = _compensation()
    return next((" – ".join(found.cuts[at]) for at in compensate.ranking(found)), None)


def _true_ln_z() -> float:
    check = marginals.check(Shown.of())
    if not check or check.ln_z is None:
        raise LimitError("Neither the exact method nor sampling finds Z.")
    return check.ln_z


def _least_cut_error() -> float:
    shown = Shown.of()
    return compute(estimates.least_cut_error, shown.source, replace(shown.options(), removed=None), _true_ln_z())


def _rounded(value: float | None, digits: int = 3) -> float | None:
    return None if value is None else float(f"{value:.{digits}g}")


def _z(ln_z: float | None) -> float | None:
    return None if ln_z is None or abs(ln_z) > 700 else _rounded(math.exp(ln_z), 4)


def _of_estimates(prefix: str, label: str) -> dict[str, Callable[[], object]]:
    return {
        f"{prefix}_z": lambda: _z(compare.contest(Shown.of()).estimates[label].ln_z),
        f"{prefix}_probability": lambda: _rounded(compare.contest(Shown.of()).estimates[label].probability),
        f"{prefix}_error": lambda: _rounded(compare.contest(Shown.of()).estimates[label].error, 2),
    }


FACTS: dict[str, Callable[[], object]] = {
    "variables": lambda: len(Shown.of().outline.names),
    "edges": lambda: len(Shown.of().outline.edges),
    "z": lambda: _integral().z,
    "z_fraction": lambda: _integral().z_fraction,
    "probability": lambda: next(iter(_integral().probabilities), None),
    "probability_fraction": lambda: next(iter(_integral().probability_fractions or ()), None),
    "treewidth": lambda: _structure().treewidth[1],
    "diameter": lambda: _structure().diameter,
    "region": lambda: _structure().region,
    "messages": lambda: len(_story().messages),
    "pieces": lambda: (message := _message()) and message.pieces,
    "degree": lambda: (message := _message()) and message.degree,
    "solutions": lambda: int(subsets.demonstration().solutions),
    "subset_z": lambda: str(subsets.demonstration().story.z),
    "subset_factor": lambda: subsets.demonstration().factor,
    "most_pieces": lambda: max(message.pieces for message in subsets.sums(subsets.demonstration().story)),
    "literals": lambda: fields.K.value,
    "removed_edges": lambda: len(relax.result(Shown.of()).cuts),
    "cut_error": lambda: _rounded(abs(relax.result(Shown.of()).ln_z - _true_ln_z()), 2),
    "least_cut_error": lambda: _rounded(_least_cut_error(), 2),
    "iterations": lambda: len(_compensation().mismatches) - 1,
    "first_mismatch": lambda: _rounded(_compensation().mismatches[0], 2),
    "converged": lambda: _compensation().status == "converged",
    "costliest_edge": _costliest,
    "z_text": lambda: _integral().z_text,
    "z_range": lambda: _integral().quantities[0].range_text,
    "probability_text": lambda: _integral().quantities[-1].digits,
    "check_z": lambda: _beside().z_text,
    "check_probability": lambda: _beside().quantities[-1].digits,
    "agrees": lambda: not _integral().disagreements,
    **_of_estimates("relaxed", NONE),
    **_of_estimates("poster", POSTER),
    **_of_estimates("corrected", CORRECTED),
}
