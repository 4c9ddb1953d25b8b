"""Output in, failures and passes out. Pure."""
