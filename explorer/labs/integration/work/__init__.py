"""What the Integration lab computes in worker processes: for each view, just the data that it draws."""

from liftlab.core.files import Source
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.core.integration.methods.request import Request
from liftlab.core.integration.recoin.options import Options
from liftlab.explorer.labs.integration.work import estimates, exact, planes, problems

__all__ = ["estimates", "exact", "planes", "problems", "warm_up"]


def warm_up() -> None:
    """Load the grammar and the libraries that the first picture needs, and compile the sampler."""
    source = Source("", EXAMPLES["ring"].text)
    problems.outline(source)
    estimates.relaxation(source, Options())
    planes.integrand(source, "a", "b")
    problems.answer(source, Request("sampling", samples=1))
