"""Weisfeiler–Leman on many graphs at once, with colours that are hashes of their own content."""
