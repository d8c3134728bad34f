import os
import stat
import venv
import zipfile

import pytest

from tests.support.cli import export, rows, run, run_json, write_bot

SHELL_BOT = """#!/bin/sh
while read -r line; do
  case $line in
    '{"type":"hello"'*) echo '{"action":"ready"}' ;;
    '{"type":"draw"'*) echo '{"action":"draw","from":"stock"}' ;;
    '{"type":"discard"'*) card=${line#*'"drawn":"'}; echo '{"action":"discard","card":"'${card%%'"'*}'"}' ;;
  esac
done
"""  # noqa: E501


@pytest.fixture
def entries(cup):
    cup.set(bots=["greedy", "random"], submissions="entries", deals=1, rules={"max_rounds": 1})
    (cup.folder / "entries").mkdir()
    return cup.folder / "entries"


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def test_entries_as_people_hand_them_in(cup, entries):
    code = write_bot(entries / "Jose\u0301 Luis.py").read_text()
    (entries / "windows.sh").write_bytes(b"\xef\xbb\xbf" + SHELL_BOT.replace("\n", "\r\n").encode())
    write_bot(entries / "wrapped" / "final version" / "player.py")
    zipped(
        entries / "mac.zip",
        {"my bot/bot.py": code, "__MACOSX/my bot/._bot.py": "", ".DS_Store": ""},
    )
    manifest = "name: impostor\nrun: ./start\n"
    zipped(
        entries / "No bit.ZIP",
        {"b\\bot.yaml": manifest, "b\\start": SHELL_BOT.replace("\n", "\r\n")},
    )
    (entries / "README.md").write_text("Hand in here.")
    (entries / ".DS_Store").write_text("")
    result = cup.play()
    assert set(rows(result)) == {
        "greedy",
        "random",
        "José Luis",
        "windows",
        "wrapped",
        "mac",
        "No bit",
    }
    assert not any(row["faults"] for row in result["standings"])
    assert (result["rejected"], result["skipped"]) == ([], ["README.md"])
    assert cup.play()["played"] == 0


def test_entries_with_awkward_names_wrappings_and_venvs(cup, entries):
    code = write_bot(entries / os.fsdecode(b"Mu\xf1oz.py")).read_text()
    write_bot(entries / "pepe~" / "bot.py")
    write_bot(entries / "project" / "src" / "bot.py")
    write_bot(entries / "project" / "tests" / "test_bot.py", "1 / 0")
    write_bot(entries / "venv" / "bot.py")
    venv.create(entries / "venv" / ".venv", symlinks=True)
    zipped(entries / "zipped venv.zip", {"bot.py": code, "env/pyvenv.cfg": "", link("env/py"): "/"})
    (entries / "portal").mkdir()
    zipped(entries / "portal" / "upload.zip", {"top/bot.py": code})
    # As `zip` writes it on macOS: decomposed UTF-8, with no flag to say so.
    zipped(entries / "accent.zip", {"bot.py": f"open('año')\n{code}", "a---o": ""})
    raw = (entries / "accent.zip").read_bytes()
    (entries / "accent.zip").write_bytes(raw.replace(b"a---o", "an\u0303o".encode()))
    result = cup.play()
    assert (result["rejected"], result["skipped"], len(rows(result))) == ([], [], 9)
    assert not any(row["faults"] for row in result["standings"])
    assert "passes" in run("check", entries / "zipped venv.zip").stdout


def test_listing_a_submission_gives_it_a_team_and_replays_nothing(cup, entries):
    code = write_bot(entries / "ana.py").read_text()
    zipped(entries / "luis.zip", {"top/bot.py": code, "top/bot.yaml": "name: Z\nrun: bot.py"})
    assert cup.set(table_size=3).play()["matches"] == 12
    listed = [{"run": "entries/luis.zip", "team": "N"}, {"run": "entries/ana.py", "team": "n"}]
    result = cup.set(bots=["greedy", "random", *listed]).play()
    assert (result["played"], result["matches"]) == (0, 6)


def test_an_entry_that_can_no_longer_start_waits_and_gives_no_free_wins(cup, entries):
    runtime = cup.folder / "runtime"
    runtime.touch()
    write_bot(entries / "ana.py", f"os.stat({str(runtime)!r})")
    assert cup.play()["matches"] == 6
    runtime.unlink()
    assert cup.play()["matches"] == 6
    result = cup.play("--deals", 2)
    assert (result["matches"], result["rejected"][0]["name"]) == (4, "ana")
    assert run_json(*cup.words, "--deals", 2, "--dry-run")["to_play"] == 0
    runtime.touch()
    result = cup.play("--deals", 2)
    assert (result["played"], result["matches"], rows(result)["ana"]["faults"]) == (4, 12, {})


def test_a_bad_entry_is_listed_with_its_reason_and_plays_nobody(cup, entries):
    (entries / "crashes.py").write_text("1 / 0")
    (entries / "empty").mkdir()
    (entries / "torn.zip").write_bytes(b"PK\x03\x04 and no more")
    (entries / "old.tar.gz").write_bytes(b"")
    (entries / "shortcut.py").symlink_to(cup.folder / "ana.py")
    write_bot(entries / "peeks" / "bot.py")
    (entries / "peeks" / "seed").symlink_to(cup.file)
    write_bot(entries / "hides" / "bot.py")
    (entries / "hides" / "site-packages" / ".git").mkdir(parents=True)
    (entries / "hides" / "site-packages" / ".git" / "seed").symlink_to(cup.file)
    zipped(entries / "climbs.zip", {"../../climbed.py": ""})
    zipped(entries / "absolute.zip", {str(cup.folder / "climbed.py"): ""})
    zipped(entries / "tunnel.zip", {link("out"): str(cup.folder), "out/climbed.py": ""})
    zipped(entries / "unbuilt.zip", {"bot.yaml": "build: exit 3\nrun: ./bot"})
    zipped(entries / "misspelt.zip", {"bot.yaml": "rnu: ./bot"})
    zipped(entries / "deep.zip", {"a/" * 40 + "bot.py": ""})
    with (
        zipfile.ZipFile(entries / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("bot.py", "w") as member,
    ):
        for _ in range(257):
            member.write(bytes(1 << 20))
    expected = {
        "crashes": "status 1",
        "empty": "holds no bot",
        "torn": "cannot be unpacked",
        "old": ".zip",
        "shortcut": "is a link",
        "peeks": "leads outside",
        "hides": "leads outside",
        "climbs": "leads outside",
        "absolute": "leads outside",
        "tunnel": "leads outside",
        "unbuilt": "build failed",
        "misspelt": "bot.yaml:1",
        "deep": "nested",
        "bomb": "256 MB",
    }
    result = cup.play()
    reasons = {entry["name"]: entry["reason"] for entry in result["rejected"]}
    assert reasons.keys() == expected.keys()
    for name, reason in reasons.items():
        assert expected[name] in reason and "chinchon-run" not in reason
    assert (result["matches"], set(rows(result))) == (2, {"greedy", "random"})
    assert not (cup.folder / "climbed.py").exists()
    assert "crashes  not scheduled: it exited" in run("standings", cup.results).stdout


def test_a_mended_entry_joins_and_cannot_import_a_neighbour(cup, entries):
    write_bot(entries / "neighbour" / "bot.py")
    write_bot(entries / "late.py", "import neighbour.bot")
    assert "No module named" in cup.play()["rejected"][0]["fault"]["log"]
    write_bot(entries / "late.py")
    result = cup.play()
    assert (result["played"], result["rejected"], len(export(cup.results))) == (6, [], 12)


def test_two_entries_with_one_name_are_refused(cup, entries):
    write_bot(entries / "ana.py")
    write_bot(entries / "ana" / "bot.py")
    assert "both be named 'ana'" in cup.refusal()


def test_an_entry_cannot_take_the_name_of_the_organisers_bot(cup, entries):
    write_bot(entries / "greedy.py")
    assert set(rows(cup.play())) == {"greedy", "random", "greedy#entry"}


def test_a_guessable_seed_is_refused(cup, entries):
    assert "20 characters" in cup.refusal("--seed", "42")
    assert "cup.yaml:" in cup.set(seed=42).refusal()
