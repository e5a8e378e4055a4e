"""The Refinement lab: Weisfeiler–Leman on any graph."""
