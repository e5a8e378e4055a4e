"""The fields that belong to no lab."""

from dataclasses import dataclass

from liftlab.core.files import Source
from liftlab.explorer.state.fields import Field, Finite, Index, Keyed

Places = dict[str, tuple[Finite, Finite]]


@dataclass(frozen=True)
class Visit:
    """A lesson's step as it was left: the prediction, and the lab's settings if they were changed."""

    step: Index
    prediction: str | None
    values: dict[str, object] | None


@dataclass(frozen=True)
class Shelved:
    label: str
    sections: tuple[str, ...]
    values: dict[str, object]


MOVED = Keyed[Places]("app.moved", dict[str, Places], {}, undoable=False)
"""Where nodes were dragged to, by layout and node name."""
PRESENTING = Field("app.presenting", bool, False, undoable=False)

LESSON = Field[str | Source | None]("lesson.open", str | Source | None, None)
"""A built-in lesson's name, or a lecturer's own file."""
LESSON_STEP = Field("lesson.step", Index, 0)
PREDICTION = Field[str | None]("lesson.prediction", str | None, None)
"""Empty if the answer was shown with no prediction."""
VISITS = Field[tuple[Visit, ...]]("lesson.visits", tuple[Visit, ...], ())
PAUSED = Field("lesson.paused", bool, False)
"""Whether the user is in another lab than the lesson's, with their own work."""
SET_ASIDE = Field[dict[str, object]]("aside.work", dict[str, object], {})
"""The settings of the lesson's lab that are off the screen: the user's own, or during a pause the lesson's."""
SHELF = Field[tuple[Shelved, ...]]("aside.shelf", tuple[Shelved, ...], ())
