"""Rust tools."""
