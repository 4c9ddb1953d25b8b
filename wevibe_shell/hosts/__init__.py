"""One module an agent host."""
