"""Folding a linear program that is given row by row, and whether a partition allows it."""
