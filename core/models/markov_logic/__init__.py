"""Markov logic networks: their syntax, and their grounding to a factor graph."""
