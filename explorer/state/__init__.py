"""The one saved state: typed fields in a versioned document, kept in the address bar and in files."""
