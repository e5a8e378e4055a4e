"""Relax, compensate, integrate, after Zeng, Morettin, Yan, Vergari and Van den Broeck."""
