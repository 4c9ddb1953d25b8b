"""The project around a run: root, marker, fingerprint and edits."""
