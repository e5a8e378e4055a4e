"""The `liftlab` command: one module for each family of subcommands."""
