"""One package for each lab, and the graph picker that two of them share."""
