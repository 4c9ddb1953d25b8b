"""Test runners that are alone in their language."""
