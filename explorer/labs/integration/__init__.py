"""The Integration lab: weighted model integration, exactly and by ReCoIn."""
