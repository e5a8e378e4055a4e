"""Integration in rational arithmetic: message passing on trees, and variable elimination on anything."""
