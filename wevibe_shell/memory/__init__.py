"""Memories, signatures and matching. Pure."""
