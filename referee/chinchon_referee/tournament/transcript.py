"""What a bot was sent in a stored match, rebuilt from the moves."""

import msgspec

from chinchon_protocol.messages import Message
from chinchon_referee.bots.host import HELLO
from chinchon_referee.tournament.results import StoredMatch


def stdin_of(match: StoredMatch, seat: int) -> list[bytes]:
    """The seat's lines from `hello` on. A fault ends them at the request that it failed."""
    fault = match.record.outcome.seats[seat].fault
    if fault and (fault.kind == "start" or not match.record.play.traces[seat].dealt_in):
        return [HELLO] if fault.request and not fault.unplayed else []
    lines = [HELLO]

    def listen(to: int, message: Message) -> None:
        if to == seat:
            lines.append(msgspec.json.encode(message) + b"\n")

    match.replay(listen=listen)
    return lines
