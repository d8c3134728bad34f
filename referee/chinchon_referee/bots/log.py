"""A bot's stderr and chatter, in bounded memory."""

from typing import Final

from chinchon_referee.files.suggest import printable

HEAD_BYTES: Final = 2048
TAIL_BYTES: Final = 6144
_JAVA_BANNER: Final = "Picked up JAVA_TOOL_OPTIONS"


class Log:
    """Keeps the head and the tail."""

    def __init__(self) -> None:
        self._kept = b""
        self._dropped = 0

    def add(self, data: bytes) -> None:
        kept = self._kept + data
        if (excess := len(kept) - HEAD_BYTES - TAIL_BYTES) > 0:
            self._dropped += excess
            kept = kept[:HEAD_BYTES] + kept[-TAIL_BYTES:]
        self._kept = kept

    def take(self) -> str:
        """The text so far, which is then forgotten."""
        kept, dropped = self._kept, self._dropped
        if not kept:
            return ""
        self._kept, self._dropped = b"", 0
        if dropped:
            kept = b"%b\n[%d bytes left out]\n%b" % (kept[:HEAD_BYTES], dropped, kept[HEAD_BYTES:])
        return as_text(kept)


def as_text(data: bytes) -> str:
    """A bot's bytes as lines that cannot drive a terminal."""
    lines = data.decode(errors="backslashreplace").replace("\r\n", "\n").expandtabs(4).split("\n")
    return "\n".join(
        line if line.isprintable() else printable(line)
        for line in lines
        if not line.startswith(_JAVA_BANNER)  # The referee's own setting causes it.
    ).rstrip("\n")
