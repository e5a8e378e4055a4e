"""The graph picker that the Refinement and Lifting labs share."""
