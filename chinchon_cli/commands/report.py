import sys
from pathlib import Path

import click

from chinchon_cli import options
from chinchon_cli.output import counted, print_json
from chinchon_protocol.notation import Dress
from chinchon_referee.errors import InputError
from chinchon_referee.report.folder import check_replaceable
from chinchon_referee.report.secrecy import check_publishable
from chinchon_referee.report.site import Contents, write_site
from chinchon_referee.report.stamp import REPORT_FOLDER
from chinchon_referee.tournament.results import read_results, results_folder
from chinchon_referee.tournament.store import reveal_seed


def _count_or_all(ctx: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if text.lower() == "all":
        return sys.maxsize
    if not text.isdecimal() or len(text) > 18:
        raise click.BadParameter("give a number of matches, or `all`")
    return int(text)


@click.command("report")
@options.results_folder
@click.option("--out", type=options.PATH, metavar="SITE", help="Write here, not to DIR/report.")
@click.option(
    "--replays",
    metavar="N|all",
    callback=_count_or_all,
    help="The most matches with a replay. By default: faults, chinchones and every pairing.",
)
@click.option("--with-logs", is_flag=True, help="Publish what the bots printed.")
@click.option(
    "--reveal-seed", "with_seed", is_flag=True, help="Publish the seed. DIR takes no more play."
)
@options.cards
@options.as_json
def command(
    folder: Path,
    out: Path | None,
    replays: int | None,
    with_logs: bool,
    with_seed: bool,
    dress: Dress,
    as_json: bool,
) -> None:
    """Write the results in DIR as a static site with replays, to DIR/report/index.html.

    It works opened from disk or on any static host. Publish only that folder: DIR holds the seed.

    \b
    Examples:
      chinchon report cup.results
      chinchon report cup.results --replays all --cards spanish
      chinchon report cup.results --reveal-seed --out public/cup
    """
    folder = results_folder(folder)
    out = out or folder / REPORT_FOLDER
    if out.resolve() in (folder.resolve(), *folder.resolve().parents):
        raise InputError("--out must not hold the results, as publishing it would give the seed")
    if with_seed:
        _reveal(folder, out)
    with read_results(folder) as results:
        written = write_site(results, out, Contents(replays, with_logs, with_seed, dress))
    if as_json:
        print_json(written._asdict() | {"page": click.format_filename(written.page)})
    else:
        matches = counted(written.matches, "match", "matches")
        click.echo(f"Report of {matches}, {written.replays:,} with a replay: {written.page}")


def _reveal(folder: Path, out: Path) -> None:
    """This cannot be undone, so whatever would refuse the report is checked first."""
    check_replaceable(out)
    with read_results(folder) as results:
        check_publishable(results.info)
        if results.info.seed_revealed:
            return
        if missing := results.missing():
            raise InputError(
                f"the event has {counted(missing, 'match', 'matches')} still to play, whose cards "
                "the seed would give away. Finish it first, with fewer --deals if need be"
            )
    reveal_seed(folder)
