"""The debugger's picture of how a wrong partition misses the optimum."""

from liftlab.explorer.labs.lifting.work import polytopes as work
from liftlab.explorer.labs.lifting.work.debugging import Proposal
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.palette import GREY, GROUND, LIFTED
from liftlab.explorer.views.text import number


def wrong_subspace(proposal: Proposal, height: float) -> None:
    """Nothing is drawn unless the partition loses something."""
    if (found := compute(work.missed, proposal)) is None:
        return
    across, up = zip(*found.corners.tolist(), found.corners[0].tolist(), strict=True)
    yours, true = [f"yours: {number(found.tied[1])}"], [f"true: {number(found.optimum)}"]
    left, below = {"textposition": "bottom left"}, {"textposition": "bottom center"}
    series = [
        Series("Feasible", across, up, "area", GREY, plotly={"fill": "toself"}),
        Series("With your classes equal", [0, 0], found.tied, "line", LIFTED, plotly={"line": {"width": 5}}),
        Series(
            "Your optimum", [0], found.tied[1:], "points", LIFTED, text=yours, legend=False, plotly=left, topic="yours"
        ),
        Series(
            "True optimum", [1], [found.optimum], "points", GROUND, text=true, legend=False, plotly=below, topic="true"
        ),
    ]
    x_title = "how far merged variables differ"
    chart(
        "missed",
        series,
        title="Your classes miss the optimum",
        x_title=x_title,
        y_title="objective",
        height=height,
        layout={"xaxis": {"zeroline": False}},
    )
