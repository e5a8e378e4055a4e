"""Which variables, factors and tuples of a model are alike."""
