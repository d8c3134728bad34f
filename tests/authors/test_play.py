import os
import pty
import re
import select
import subprocess
import time
from contextlib import contextmanager

import pytest

from chinchon_protocol.rules import CLASSIC
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from tests.support.cli import CHINCHON, run, write_bot

CARD = r"\b[A2-7JQK][shdc]\b"
ENTERS = "\n" * 3000


@contextmanager
def at_a_terminal(*words, **env):
    """Gives a function that types a line, and returns what is shown up to the next prompt."""
    ours, theirs = pty.openpty()
    terminal = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    env = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "dumb"} | env
    process = subprocess.Popen([*CHINCHON, "play", *words], env=env, **terminal)
    os.close(theirs)

    def type_line(line=None, until=rb"(\(p\)\? |which card\? |\(Y/n\) )\Z"):
        if line is not None:
            os.write(ours, f"{line}\n".encode())
        shown = b""
        while not re.search(until, shown):
            assert select.select([ours], [], [], 30)[0], shown
            shown += os.read(ours, 4096)
        return shown.decode().replace("\r", "")

    try:
        yield type_line
        assert "--seed" in type_line("q", until=rb"--seed.*\n")
        assert process.wait(30) == 0
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def test_slips_are_explained_and_asked_again():
    with at_a_terminal("--seed", "1", "--move-ms", "300", "--bank-ms", "0") as type_line:
        assert "6s Ks Ah 6h Ad 3d Jd   (37 points)" in type_line()
        assert "Draw first" in type_line("7h")
        assert "Draw from the stock: Kh would save you nothing" in type_line("hint")
        time.sleep(0.4)  # Longer than any bot may take.
        assert "\x1b[1m*Kh*" in type_line("P")
        assert "Kh was just taken from the pile" in type_line("kh")
        assert "2c is not in the hand" in type_line("2c")
        assert "a close allows 5" in type_line("close Ks")
        assert "'zz' is not a card" in type_line("zz")
        assert "You have drawn" in type_line("s")
        shown = type_line("king of spades")
        assert "You discard Ks" in shown
        assert "6s Ah 6h Kh Ad 3d Jd" in shown
        assert "You draw Qd" in type_line("")


def test_naming_a_card_that_could_close_asks_first():
    flags = ["--seed", "1", "--set", "close_at=100", "--cards", "spanish"]
    with at_a_terminal(*flags, NO_COLOR="1") as type_line:
        assert "take rey de copas from the pile" in type_line()
        shown = type_line("s")
        assert " *caballo de oros*" in shown
        assert "\x1b" not in shown
        assert "Close with it?" in type_line("12e")
        shown = type_line("y")
        assert "You close with rey de espadas" in shown
        assert re.search(r"Total +37 +\d+", re.sub(r"\x1b\[\d*m", "", shown))


@pytest.mark.parametrize("rivals", [[], ["greedy"] * 5])
def test_enter_alone_plays_a_match_with_a_sheet_that_adds_up(rivals):
    shown = run("play", *rivals, "--seed", 2, input=ENTERS).stdout
    total = int(re.search(r"\d\. You +(\d+) points", shown)[1])
    sheet = shown.rpartition("\nRound  ")[2].partition("\n\n")[0].splitlines()
    column = slice(7, 7 + sheet[0].index("You") + 3)
    assert sum(int(row[column].strip() or 0) for row in sheet[1:-1]) == total
    assert sheet[-1][column].split()[0] == str(total)


def test_no_hidden_card_is_shown_even_by_a_fault(tmp_path):
    leaks = write_bot(tmp_path / "leaks.py", "def discard(m): sys.exit(str(m))")
    shown = run("play", leaks, "--seed", 1, input="s\nKs\n").stdout.partition("Round 1")[2]
    now = Match(CLASSIC, 2, Deal("1", "1")).deal_round()
    assert set(re.findall(CARD, shown)) == {*now.hands[0], now.pile[0], now.stock[-1]}
    assert "leaks: crash fault" in shown
    assert "You win" in shown


def test_the_end_of_input_leaves_the_table():
    assert "You leave the table" in run("play", input="s\n").stdout


def test_the_person_counts_as_a_seat():
    assert (
        "not 5, counting yours" in run("play", *["random"] * 4, "--rules", "spanish", code=2).stderr
    )
