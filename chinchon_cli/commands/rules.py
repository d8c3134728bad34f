from typing import Any, get_args

import click
import msgspec
from msgspec.structs import asdict

from chinchon_cli import options
from chinchon_cli.output import print_json
from chinchon_cli.terms import Flags
from chinchon_protocol.rules import Rules


@click.command("rules")
@click.argument("name", required=False, metavar="[NAME|FILE]")
@options.rules
@options.config
@options.as_json
def command(name: str | None, as_json: bool, **shared: Any) -> None:
    """Show the options of classic (the default), spanish, or a rules file.

    The output is itself a rules file.

    \b
    Examples:
      chinchon rules spanish
      chinchon rules spanish --set limit=70 > ours.yaml
    """
    shared["rules"] = name or shared["rules"]
    rules, _ = Flags(**shared).terms()
    if as_json:
        print_json(rules)
        return
    for option, value in asdict(rules).items():
        text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
        meaning = get_args(Rules.__annotations__[option])[-1].description
        click.echo(f"{option + ': ' + text:28} # {meaning}")
