"""The hosts whose own events wv reads, as `wv hook NAME ...`. Any other host uses the JSON commands."""

# Each is a module of this package with `hook(words: list[str]) -> None`, which reads stdin and prints the answer.
HOSTS: tuple[str, ...] = ("claude", "codex", "gemini")
