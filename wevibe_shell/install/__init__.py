"""Reversible edits to other programs' files."""
