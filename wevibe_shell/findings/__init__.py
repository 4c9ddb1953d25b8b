"""Located requests to verify the current change."""
