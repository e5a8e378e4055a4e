"""What has changed in the Lifting lab since format 1, one line for each change."""

from liftlab.explorer.state.upgrade import Upgrade

CHANGES: list[Upgrade] = []
