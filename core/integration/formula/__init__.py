"""A problem, from the expressions that were typed to the factors that the solvers take."""
