"""Discrete graphical models: one factor-graph type, the built-in models, and the UAI and MLN readers."""
