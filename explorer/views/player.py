"""Step, scrub and play in the browser. Views that follow the same `Step` change frame with no round trip."""

from collections.abc import Sequence

from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.component import mount


def player(step: Step, labels: Sequence[str], captions: Sequence[str] = (), *, seconds: float = 0.9) -> int:
    """Show one position for each label ("Round 2"), with its caption, and return the position that Python knows.

    The arrow keys and the space bar drive it. Python hears of a new position once the user pauses.
    """
    position = step.within(len(labels))
    data = {"channel": step.name, "step": position, "labels": labels, "captions": captions, "seconds": seconds}
    mount("player", f"player-{step.name}", data, {"step": step.set})
    return position
