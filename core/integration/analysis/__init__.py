"""What is said about a problem: how hard it is, its regions, and how the methods compare on it."""
