"""The Lifting lab: MAP relaxations and linear programs, ground and lifted."""
