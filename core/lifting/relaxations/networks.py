"""MAP for a Markov logic network, on no more of it than the evidence and the symmetry make necessary.

Renaming within blocks maps the ground LP to itself, so it has an optimum that is the same on alike regions. Once a
sample has every kind of region, its symmetric points are just the ground LP's, and weighing each table by its copies
gives them the same score. So the sample's optimum, and its certificate, are those of the whole network.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.answers import with_assignment
from liftlab.core.lifting.relaxations.decoding import decode_assignment
from liftlab.core.lifting.relaxations.hierarchy import lift_model
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.lifting.relaxations.table import Level
from liftlab.core.lifting.result import Beliefs, Lifting
from liftlab.core.limits import LEVEL
from liftlab.core.lp.program import Size
from liftlab.core.models.markov_logic.blocks import Sample
from liftlab.core.models.markov_logic.counting import count_network
from liftlab.core.models.markov_logic.grounding import (
    Grounding,
    fits_in_full,
    ground_for_exact,
    ground_for_level,
    ground_in_full,
    is_small,
)
from liftlab.core.models.markov_logic.listing import (
    LISTED_IN_FULL,
    Asked,
    AtomListing,
    asked_atoms,
    list_atoms,
    orbit_leaders,
    variables_in,
)
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import FactorGraph, Renamings

_DECODED_GROUNDINGS = 2_500_000


def lift_network(
    network: MarkovNetwork, level: Level, method: PartitionMethod | None, whole: bool, atoms: Iterable[object]
) -> Lifting:
    asked = asked_atoms(network, atoms)
    number = level if isinstance(level, int) else 0
    LEVEL.check(number, "This relaxation")
    if _is_ground_in_full(network, number, method):
        grounding = ground_in_full(network)
        found = lift_model(grounding.model, level, method, whole=whole)
    else:
        grounding, found = _exact(network, method) if level == "exact" else _relaxed(network, level, method, whole)
        found = replace(found, network=network, ground=ground_size(count_network(network, grounding), number))
    if number and not all(network.short_forms):
        remark = "Long formulas are split into trees of small factors, and this level is that of the split model."
        found = replace(found, remarks=(*found.remarks, remark))
    answer = reported(found, list_atoms(grounding, asked, found.classes))
    if found.beliefs and found.gap != 0 and grounding.atoms.sample.block_sizes:
        return _with_blocks_parted(answer, grounding, found.beliefs.probabilities, asked)
    return answer


def count_ground(network: MarkovNetwork, level: int = 0) -> Size:
    """The size of a network's ground LP, by counting.

    Parameters
    ----------
    network : MarkovNetwork
    level : int
        The level of Sherali–Adams.

    Returns
    -------
    Size
        Its `variables`, `constraints` and `entries` are exact whole numbers, and are what `lift` reports as `ground`.

    Examples
    --------
    >>> from liftlab.core import count_ground, read_mln, smokers_mln
    >>> count_ground(read_mln(smokers_mln(12))).variables  # the 3n² + 2n of Mladenov and Kersting
    456
    """
    LEVEL.check(level, "This relaxation")
    return ground_size(count_network(network), level)


def _is_ground_in_full(network: MarkovNetwork, level: int, method: PartitionMethod | None) -> bool:
    if method == "ground":
        return fits_in_full(network)
    return is_small(network) and not (level and method in (None, "wl") and Sample(network, level).block_sizes)


def _relaxed(
    network: MarkovNetwork, level: Level, method: PartitionMethod | None, whole: bool
) -> tuple[Grounding, Lifting]:
    """The cycle relaxation has the optimum of level 1, and so takes that level's sample."""
    grounding = ground_for_level(network, level if isinstance(level, int) else 1, blocks=method != "ground")
    if not (copies := grounding.copies):
        return grounding, lift_model(grounding.model, level, method, whole=whole)
    leaders, model = orbit_leaders(grounding), copies.weigh(grounding.model)
    if len(model) == len(grounding.atoms):
        model = replace(model, renamings=Renamings(leaders, grounding.mentions))
    found = lift_model(model, level, method, whole=whole)
    if found.certificate:
        basis = f"{found.certificate.basis}, on a few constants of each block, counted for all"
        found = replace(found, certificate=replace(found.certificate, basis=basis))
    if found.beliefs and found.objective is not None:
        assignment = _alike_on_orbits(model, leaders, found.beliefs, found.objective)
        found = replace(found, beliefs=with_assignment(found.beliefs, model, assignment))
    return grounding, found


def _alike_on_orbits(model: FactorGraph, leaders: Ints, beliefs: Beliefs, bound: float) -> Ints:
    """Only an assignment that renaming leaves as it is stands for one of the whole network, with the same score."""
    copied = beliefs.assignment[leaders]
    if (copied == beliefs.assignment).all():
        return copied
    orbits = class_numbers(leaders)
    singles: Floats = beliefs.probabilities[representatives(orbits)]
    return max(copied, decode_assignment(model.tied(orbits), bound, singles)[orbits], key=model.score)


def _with_blocks_parted(answer: Lifting, sample: Grounding, probabilities: Floats, asked: Asked) -> Lifting:
    """The best world may part a block, as among rivals. So where it is cheap, decode again on every constant."""
    network = sample.atoms.network
    is_cheap = network.atom_count <= LISTED_IN_FULL and network.grounding_count <= _DECODED_GROUNDINGS
    if not (is_cheap and fits_in_full(network) and answer.beliefs and answer.objective is not None):
        remark = "The decoded assignment treats interchangeable constants alike. One that parts them may score higher."
        return replace(answer, remarks=(*answer.remarks, remark))
    full = ground_for_exact(network)
    singles = probabilities[variables_in(sample, full.atoms.open_arguments())]
    assignment = decode_assignment(full.model, answer.objective, singles)
    if (score := full.model.score(assignment)) <= answer.beliefs.score:
        return answer
    states = np.append(assignment, [0, 1])[variables_in(full, asked or asked_atoms(network, network.predicates))]
    return replace(answer, beliefs=replace(answer.beliefs, assignment=states, score=score, shortfall=0.0))


def _exact(network: MarkovNetwork, method: PartitionMethod | None) -> tuple[Grounding, Lifting]:
    """An assignment that meets the bound of level 0 is the best one, and nothing more need be ground."""
    if method in (None, "orbits"):
        grounding, found = _relaxed(network, 0, None, whole=False)
        if found.certificate and found.certified and (found.status == "infeasible" or found.gap == 0):
            basis = "an assignment that reaches the dual bound of level 0" if found.beliefs else found.certificate.basis
            return grounding, replace(
                found, exact=True, level="exact", certificate=replace(found.certificate, basis=basis)
            )
    grounding = ground_for_exact(network)
    return grounding, lift_model(grounding.model, "exact", method)


def reported(found: Lifting, listing: AtomListing) -> Lifting:
    """The answer for the listed variables."""
    if not found.beliefs:
        return found
    beliefs = replace(
        found.beliefs,
        names=listing.names,
        probabilities=listing.pick(found.beliefs.probabilities, np.eye(2, found.beliefs.probabilities.shape[1])),
        assignment=listing.pick(found.beliefs.assignment, [0, 1]),
        stands_for=listing.stands_for,
        is_selection=listing.is_selection,
    )
    return replace(found, beliefs=beliefs, classes=listing.pick_classes(found.classes))
