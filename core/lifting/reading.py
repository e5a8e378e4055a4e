"""From a file or an object to a model or a linear program."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, read_source
from liftlab.core.lifting.formats import MODEL_FORMATS, model_format
from liftlab.core.models.evidence import with_evidence
from liftlab.core.models.markov_logic.grounding import ground_in_full
from liftlab.core.models.markov_logic.network import MarkovNetwork, QueryPredicates
from liftlab.core.models.model import FactorGraph

if TYPE_CHECKING:
    from liftlab.core.lp.program import LinearProgram

File = PathLike | Source
Evidence = File | Mapping[Any, object]


def read_model(
    model: Any,
    evidence: Evidence | None = None,
    query: QueryPredicates = (),
    *,
    format: str | None = None,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> "FactorGraph | LinearProgram":
    """Read a graphical model or a linear program. A Markov logic network is ground in full.

    Parameters
    ----------
    model : path, Source, graph, FactorGraph, MarkovNetwork or LinearProgram
        A file's format is told by its content, or else by its name. A graph in any form means the Ising model on it.
    evidence : path, Source or dict, optional
        The observed state of some variables.
    query : str or list of str, optional
        The open predicates of a Markov logic network, as in "Smokes,Cancer".
    format : str, optional
        "mln", "uai", "bif", "xmlbif", "mps", "lp", or a format of graphs.
    header, columns : optional
        How to read a table of edges, as for `Source`.

    Returns
    -------
    FactorGraph or LinearProgram
        Its `reading` says in one line what the input was taken for.

    Raises
    ------
    InputError
        If the input is in no format that is read, or breaks its format's rules.

    Examples
    --------
    >>> from liftlab.core import Source, read_model
    >>> read_model(Source("plan.txt", "Maximize\\n 3 x + 2 y\\nSubject To\\n x + y <= 4\\nEnd")).reading
    'a linear program in the LP format, to be maximised'
    >>> read_model(Source("pair.txt", "MARKOV 2  2 2  1  2 0 1  4  1 2 3 4"), {0: 1})
    <FactorGraph: 2 variables (1 observed), 1 factor>
    """
    problem = as_problem(model, evidence, query, format=format, header=header, columns=columns)
    return ground_in_full(problem).model if isinstance(problem, MarkovNetwork) else problem


def as_problem(
    model: Any,
    evidence: Evidence | None = None,
    query: QueryPredicates = (),
    *,
    format: str | None = None,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> "FactorGraph | LinearProgram | MarkovNetwork":
    """The same as `read_model`, but a Markov logic network is not ground."""
    folder = None
    if isinstance(model, str | os.PathLike) and os.path.exists(model):
        folder = Path(model).parent
    if folder or isinstance(model, Source):
        model = read_source(model, format=format, header=header, columns=columns)
    known = model_format(model) if isinstance(model, Source) else None
    facts = read_source(evidence) if isinstance(evidence, str | os.PathLike) and evidence else evidence
    if known == "mln":
        from liftlab.core.models.markov_logic.reading import network_of

        return network_of(model, facts, query, folder)
    if query and not (isinstance(query, str) and not query.strip(", ")):
        raise InputError("query predicates belong to the file of a Markov logic network (.mln)")
    problem = MODEL_FORMATS[known].read(model) if known else _of_object(model)
    if not facts:
        return problem
    if not isinstance(problem, FactorGraph | MarkovNetwork):
        raise InputError("evidence belongs to a graphical model, and this is a linear program")
    if isinstance(facts, Mapping):
        return problem.observe(facts)
    if not isinstance(facts, Source):
        raise InputError(f"evidence is a file, or a dict from variables to states, not a {type(facts).__name__}")
    if isinstance(problem, MarkovNetwork):
        raise InputError("this network has been read already, so more evidence is a dict; give a file to read_mln")
    return with_evidence(problem, facts, numbered=known == "uai")


def _of_object(model: Any) -> "FactorGraph | LinearProgram | MarkovNetwork":
    if isinstance(model, FactorGraph | MarkovNetwork):
        return model
    from liftlab.core.lifting.annotated import Annotated
    from liftlab.core.lp.program import LinearProgram
    from liftlab.core.models.builders import ising

    if isinstance(model, Annotated):
        return model.model or model.program
    return model if isinstance(model, LinearProgram) else ising(model)
