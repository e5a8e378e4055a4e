"""From a file or an object to a model or a linear program."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, read_source
from liftlab.core.models.model import FactorGraph

if TYPE_CHECKING:
    from liftlab.core.lp.program import LinearProgram

File = PathLike | Source


def read_model(
    model: Any, evidence: File | None = None, query: str | Sequence[str] = ()
) -> "FactorGraph | LinearProgram":
    """A model or a linear program, from a file or an object. A graph in any form means the Ising model on it."""
    names = [name.strip() for name in (query.split(",") if isinstance(query, str) else query) if name.strip()]
    if isinstance(model, str | os.PathLike):
        model = read_source(model)
    suffix, facts = model.suffix if isinstance(model, Source) else "", read_source(evidence) if evidence else None
    if names and suffix != ".mln":
        raise InputError("query predicates belong to a Markov logic network (.mln)")
    if facts and suffix not in (".mln", ".uai"):
        raise facts.error("an evidence file belongs to a .uai or .mln model")
    if suffix in (".db", ".evid"):
        raise model.error("this is evidence; give it beside its .mln or .uai model")
    if suffix == ".mln":
        from liftlab.core.models.markov_logic.grounding import read_mln

        return read_mln(model, facts, names)
    if suffix == ".uai":
        from liftlab.core.models.uai import read_uai

        return read_uai(model, facts)
    if isinstance(model, FactorGraph):
        return model
    from liftlab.core.lifting.annotated import Annotated
    from liftlab.core.lp.program import LinearProgram

    if isinstance(model, Annotated):
        return model.model or model.program
    if suffix in (".mps", ".lp"):
        from liftlab.core.lp.files import read_program

        return read_program(model)
    if isinstance(model, LinearProgram):
        return model
    from liftlab.core.graphs.read import as_graph
    from liftlab.core.models.builders import ising

    return ising(as_graph(model))
