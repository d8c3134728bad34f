from pathlib import Path

import click

from chinchon_cli import options
from chinchon_cli.output import counted, print_json
from chinchon_referee.tournament.event import seed_hash
from chinchon_referee.tournament.results import DamagedResults, read_results
from chinchon_referee.tournament.verify import Verification

_PROBLEMS_SHOWN = 20


@click.command("verify")
@options.results_folder
@options.as_json
def command(folder: Path, as_json: bool) -> None:
    """Play every match in DIR again through the rules, from the seed and with no bots.

    Exit 1 means that something differs.

    \b
    Example:
      chinchon verify cup.results
    """
    shown: list[str] = []
    differences, checked, replaced, hashes = 0, 0, 0, {}
    try:
        with read_results(folder) as results:
            verification = Verification(results)
            for problem in verification.problems():
                differences += 1
                shown += [problem] if differences <= _PROBLEMS_SHOWN else []
            checked, replaced = verification.checked, verification.checked - verification.counting
            hashes = {
                "seed_hash": seed_hash(results.info.seed),
                "fingerprint": verification.fingerprint,
            }
    except DamagedResults as error:
        differences += 1
        shown.append(str(error))
    if as_json:
        found = {"differences": differences, "problems": shown}
        print_json(
            {"ok": not differences, "matches": checked, "replaced": replaced} | found | hashes
        )
    elif differences:
        click.echo("\n".join([*shown, f"Not verified: {counted(differences, 'difference')}."]))
    else:
        aside = f" ({replaced:,} replaced or dropped)" if replaced else ""
        click.echo(
            f"Verified {counted(checked, 'match', 'matches')}{aside}.\n"
            f"SHA-256 of the seed:    {hashes['seed_hash']}\n"
            f"Fingerprint of results: {hashes['fingerprint']}"
        )
    raise SystemExit(1 if differences else 0)
