"""What happens when a lifted answer fails its certificate."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from liftlab.core.errors import LimitError
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.highs import SolverError


def first_sound(
    attempt: Callable[[PartitionMethod], Lifting], wanted: PartitionMethod, valid: Sequence[PartitionMethod]
) -> Lifting:
    """Try the wanted classes, then those refined on the LP if they are valid, then the ground problem. Then give up."""
    methods = [wanted]
    if wanted not in ("lp", "ground") and "lp" in valid:
        methods.append("lp")
    if wanted != "ground":
        methods.append("ground")
    for method in methods:
        cause = "the solver's answer did not pass the check against the ground problem, so there is none to give"
        try:
            found = replace(attempt(method), method=method)
        except SolverError as error:
            cause = str(error)
            continue
        except LimitError as error:
            if method == wanted:
                raise
            raise SolverError(
                f"the lifted answer failed its check, and the ground problem is too large. {error}"
            ) from error
        if not (found.certified or found.exact):
            continue
        if method == wanted:
            return found
        how = "solved ground" if method == "ground" else "lifted by colour refinement of the LP"
        return replace(found, remarks=(*found.remarks, f"The first answer failed its check, so the problem was {how}."))
    raise SolverError(cause)
