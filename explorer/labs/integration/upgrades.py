"""What has changed in the Integration lab since format 1, one line for each change."""

from liftlab.explorer.state.upgrade import OldDefault, Upgrade

CHANGES: list[Upgrade] = [
    OldDefault("integration.view", "problem"),
    OldDefault("integration.example", "squads"),
    OldDefault("integration.iteration", 0),
]
