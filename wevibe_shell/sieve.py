"""Looks for many markers in a long text, without a pass over the whole of it for each."""

DIGITS = b"0123456789"
LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz"
PIECE = 1 << 18  # Memory of this size is used again, and fresh memory is slow.


class Sieve:
    """Lines that differ only in the `ignored` characters are of one kind. A long log has few kinds."""

    def __init__(self, text: str, ignored: bytes) -> None:
        self.text = text
        self._ignored = ignored
        kinds: set[bytes] = set()
        start = 0
        while start < len(text):
            end = text.find("\n", start + PIECE) + 1 or len(text)
            kinds.update(self._outline(text[start:end]).split(b"\n"))
            start = end
        self._kinds = b"\n".join([b"", *kinds, b""])

    def holds(self, marker: str) -> bool:
        return self.may_hold(marker) and marker in self.text

    def may_hold(self, marker: str) -> bool:
        """True for all that the text holds."""
        # The kinds are in no order, so each line of the marker is looked for alone, with its line ends.
        lines = self._outline(marker).replace(b"\n", b"\n\0\n").split(b"\0")
        return all(map(self._kinds.__contains__, lines))

    def _outline(self, text: str) -> bytes:
        return text.encode("utf-8", "replace").translate(None, self._ignored)
