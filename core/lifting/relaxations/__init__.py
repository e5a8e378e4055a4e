"""The MAP relaxations of a model, built and solved over classes."""
