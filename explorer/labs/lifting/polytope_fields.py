"""The saved state of the pictures of polytopes."""

from liftlab.explorer.state.fields import Field, Number, Step

ACROSS = Field("lifting.across", str, "", undoable=False)
UP = Field("lifting.up", str, "", undoable=False)
"""The lifted variables on the two axes. Left empty, a telling pair is chosen."""
TURN = Step("lifting.turn")
"""How far the objective's arrow is turned from the model's own."""

ARGUMENT = Step("lifting.argument", 2)
SECOND_WEIGHT = Number("lifting.second_weight", 1.0, 0.0, 2.0)
"""The weight of x₂ in the LP of three variables. At 1 it is that of x₁."""
