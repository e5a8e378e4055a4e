"""A linear program: its files, its solver, its scaling and the certificates of its answers."""
