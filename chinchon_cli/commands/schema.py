from importlib import import_module

import click
import msgspec

from chinchon_protocol.schema import protocol_schema
from chinchon_referee.files.schema import file_schema

# Where the type of each kind of YAML file is.
FILES = {
    "tournament": ("chinchon_referee.tournament.event_file", "EventFile"),
    "script": ("chinchon_referee.teaching.script_file", "ScriptFile"),
    "class": ("chinchon_referee.teaching.class_file", "ClassFile"),
    "rules": ("chinchon_referee.files.rules", "RulesSection"),
    "bot": ("chinchon_referee.bots.naming", "Manifest"),
}


@click.command("schema")
@click.argument("name", type=click.Choice(["protocol", *FILES], case_sensitive=False))
def command(name: str) -> None:
    """Print the JSON Schema of the protocol's lines, or of a kind of YAML file for an editor.

    \b
    Examples:
      chinchon schema protocol
      chinchon schema tournament > tournament.schema.json
    """
    if name in FILES:
        module, kind = FILES[name]
        schema = file_schema(getattr(import_module(module), kind))
    else:
        schema = protocol_schema()
    click.echo(msgspec.json.format(msgspec.json.encode(schema)))
