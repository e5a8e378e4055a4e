"""The app's pictures in a notebook: a result becomes a state of its lab, whose page is then recorded."""
