"""One module for each family of file formats. `liftlab.core.graphs.read` chooses among them."""
