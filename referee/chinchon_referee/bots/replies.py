"""From a bot's stdout to replies, forgiving what the protocol forgives."""

import re
from typing import Final

import msgspec

from chinchon_protocol.cards import ALL_CARDS, Card
from chinchon_protocol.messages import MAX_LINE_BYTES, Close, Discard, Reply
from chinchon_referee.bots.log import Log
from chinchon_referee.files.suggest import printable, quoted, shortened

# A bot has few different lines to say, so nearly every reply is found here without being parsed.
KNOWN_LINES: Final[dict[bytes, Reply]] = {}
LONGEST_KNOWN_LINE: Final = 256
_MOST_KNOWN_LINES: Final = 10_000

_REPLY_LINE: Final = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t\r]*(\{.*\n)", re.MULTILINE)
_BY_LOWER_CASE: Final = {card.lower(): card for card in ALL_CARDS}
_decode = msgspec.json.Decoder(Reply).decode


class Malformed(Exception):
    """Output that is no reply of this protocol."""


class ReplyReader:
    """Takes stdout in chunks of at most MAX_LINE_BYTES. Chatter goes to the log."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._lines = b""
        self.unfinished = bytearray()
        self.line = b""  # The last that was taken for a reply.

    @property
    def is_empty(self) -> bool:
        return not self._lines and not self.unfinished

    def add(self, chunk: bytes) -> None:
        first_end = chunk.find(b"\n")
        if len(self.unfinished) + (len(chunk) if first_end < 0 else first_end) > MAX_LINE_BYTES:
            self.line = bytes(self.unfinished) + chunk
            raise Malformed(f"a line on stdout is over {MAX_LINE_BYTES // 1024} KiB")
        complete = chunk.rfind(b"\n") + 1
        if complete:
            self._lines += self.unfinished + chunk[:complete]
            self.unfinished.clear()
        self.unfinished += chunk[complete:]

    def next_reply(self) -> Reply | None:
        lines = self._lines
        found = _REPLY_LINE.search(lines) if b"{" in lines else None
        chatter = lines[: found.start()] if found else lines
        if chatter.strip():
            self._log.add(chatter)
        self._lines = lines[found.end() :] if found else b""
        if found is None:
            return None
        self.line = found[0]
        reply = KNOWN_LINES.get(self.line) or _parse(found[1])
        if len(self.line) <= LONGEST_KNOWN_LINE:
            if len(KNOWN_LINES) >= _MOST_KNOWN_LINES:
                KNOWN_LINES.clear()
            KNOWN_LINES[self.line] = reply
        return reply


def _parse(line: bytes) -> Reply:
    try:
        reply: Reply = _decode(line.decode())
    except UnicodeError:
        raise Malformed("the reply is not UTF-8") from None
    except RecursionError:
        raise Malformed("the reply is nested too deeply") from None
    except msgspec.ValidationError as error:
        cause = printable(str(error)[:200])
        raise Malformed(f"the line is not a reply of this protocol: {cause}") from None
    except msgspec.DecodeError as error:
        cause = shortened(str(error).removeprefix("JSON is malformed: "))
        raise Malformed(f"the reply is not one line of JSON: {cause}") from None
    if isinstance(reply, Discard):
        return Discard(_card(reply.card))
    if isinstance(reply, Close):
        melds = reply.melds and tuple(tuple(map(_card, meld)) for meld in reply.melds)
        return Close(_card(reply.card), melds)
    return reply


def _card(text: str) -> Card:
    if card := _BY_LOWER_CASE.get(text.lower()):
        return card
    raise Malformed(f"there is no such card as {quoted(text)}")
