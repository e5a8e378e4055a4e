"""The ways to integrate. A method is a module here with `integrate(model, request)`, and a line in this table."""

from typing import NamedTuple


class Method(NamedTuple):
    module: str
    title: str


METHODS = {
    "auto": Method("auto", "Exact if quick, else sampled"),
    "exact": Method("exact", "Exact, however long it takes"),
    "recoin": Method("recoin", "ReCoIn"),
    "recoin-poster": Method("recoin", "ReCoIn, original (Zeng et al.)"),
    "sampling": Method("sampling", "Sampling, with intervals"),
}
