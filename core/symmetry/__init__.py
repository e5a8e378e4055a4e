"""Colour refinement, k-WL, orbits and fractional automorphisms."""
