"""MAP relaxations and linear programs: building, folding, solving and certifying them, and message passing."""
