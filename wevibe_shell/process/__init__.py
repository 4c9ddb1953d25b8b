"""Runs a command unnoticed."""
