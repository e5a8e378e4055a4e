"""What has changed in the Lifting lab since format 1, one line for each change."""

from liftlab.explorer.state.upgrade import OldDefault, Upgrade

CHANGES: list[Upgrade] = [OldDefault("lifting.view", "solve"), OldDefault("lifting.model", "smokers")]
