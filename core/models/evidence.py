"""Evidence files for a factor graph: lines of `variable = state`, or the numbers of the UAI format."""

import re

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.models.model import FactorGraph
from liftlab.core.models.uai import with_uai_evidence

_OBSERVATION = re.compile(r'\s*"?(.+?)"?\s*=\s*"?([^"]+?)"?[\s,;]*')


def with_evidence(model: FactorGraph, source: Source, *, numbered: bool) -> FactorGraph:
    """A model whose variables are `numbered`, as those of a UAI file are, takes either kind."""
    lines = [(number, line.partition("#")[0][:1000]) for number, line in enumerate(source.text.split("\n"), 1)]
    if numbered and not any("=" in line for _, line in lines):
        return with_uai_evidence(model, source)
    observed: dict[str, int] = {}
    for number, line in lines:
        if not line.strip():
            continue
        if not (found := _OBSERVATION.fullmatch(line)):
            state = model.state_names[0][0] if model.state_names else 0
            raise source.error(f"give one observation on each line, such as {model.names[0]} = {state}", number)
        name, word = found.groups()
        try:
            variable = model.variable(name)
            is_number = not model.state_names and word.isdecimal()
            state_number = model.state(variable, int(word) if is_number else word)
        except InputError as error:
            raise source.error(error.cause, number) from None
        if observed.setdefault(model.names[variable], state_number) != state_number:
            raise source.error(f"{name} is observed in two different states", number)
    return model.observe(observed)
