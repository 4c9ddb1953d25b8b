"""One key in one worktree, from its first red to its end."""
