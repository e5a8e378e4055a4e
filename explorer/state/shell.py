"""The fields that belong to no lab."""

from liftlab.core.files import Source
from liftlab.explorer.state.fields import Field, Finite, Index, Keyed

Places = dict[str, tuple[Finite, Finite]]

MOVED = Keyed[Places]("app.moved", dict[str, Places], {}, undoable=False)
"""Where nodes were dragged to, by layout and node name."""
PRESENTING = Field("app.presenting", bool, False, undoable=False)

LESSON = Field[str | Source | None]("lesson.open", str | Source | None, None)
"""A built-in lesson's name, or a lecturer's own file."""
LESSON_STEP = Field("lesson.step", Index, 0)
SET_ASIDE = Field[dict[str, object]]("aside.work", dict[str, object], {})
"""The user's own work, as stored, while a lesson has the labs."""
PREDICTION = Field[str | None]("lesson.prediction", str | None, None)
