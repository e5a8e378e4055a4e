"""Why two columns of an LP cannot be merged."""
