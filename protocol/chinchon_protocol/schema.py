"""The protocol's JSON Schema, made from the message types."""

from typing import Any

import msgspec

from chinchon_protocol.messages import PROTOCOL_VERSION, Message, Reply


def protocol_schema() -> dict[str, Any]:
    """Accepts any one line; `#/$defs/Message` is the referee's and `#/$defs/Reply` a bot's."""
    (message, reply), definitions = msgspec.json.schema_components([Message, Reply])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Chinchón bot protocol, version {PROTOCOL_VERSION}",
        "anyOf": [{"$ref": "#/$defs/Message"}, {"$ref": "#/$defs/Reply"}],
        "$defs": {"Message": message, "Reply": reply, **definitions},
    }
