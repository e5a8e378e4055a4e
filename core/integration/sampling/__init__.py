"""Estimates from random points."""
