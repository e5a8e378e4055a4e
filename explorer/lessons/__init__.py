"""Guided tours that drive the labs from data files."""
