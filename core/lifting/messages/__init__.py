"""Belief propagation and MPLP, over classes."""
