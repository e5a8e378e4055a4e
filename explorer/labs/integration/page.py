"""The Integration lab's page: the chapters, the problem's editor on the left, and the view beside it."""

from liftlab.explorer.labs.integration import inputs
from liftlab.explorer.labs.integration.fields import VIEW
from liftlab.explorer.views.compute import refusals
from liftlab.explorer.views.layout import columns, navigation


def show() -> None:
    view, controls = navigation(VIEW)
    left, right = columns(3, 7)
    if view == "subset-sum":  # it writes a problem of its own
        VIEW.show(view, left, right, controls)
        return
    with left:
        shown = inputs.problem()
    if shown:
        with right, refusals():
            VIEW.show(view, shown, controls)
