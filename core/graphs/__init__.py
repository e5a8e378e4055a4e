"""One graph type, its readers, writers and named families."""
