import re

import pytest

from tests.support.cli import export, run, write_bot

# It plays from its own record, so that the record is all that it read.
RECORDER = """
def hello(m): say(action="ready", hints=True)
draws = 0
def draw(m):
    global draws
    draws += 1
    time.sleep(0.06 * (draws == 2))
    %s
    legal_draw(m)
def recorded(lines):
    with open(%r, "ab", buffering=0) as record:
        for line in lines:
            record.write(line)
            yield line
sys.stdin = recorded(sys.stdin.buffer)
"""


@pytest.mark.parametrize(
    ("fault", "rivals"),
    [
        ("", ["greedy"]),
        ("", ["greedy", "greedy", "greedy"]),  # It goes out while the others play on.
        ("if draws == 20: sys.exit(1)", ["greedy", "random"]),
        ("if draws == 20: return say(action='ready')", ["greedy"]),
        ("if draws == 3: globals()['discard'] = hello", ["greedy"]),
    ],
)
def test_stdin_of_is_byte_for_byte_what_the_process_read(fault, rivals, tmp_path):
    record, out = tmp_path / "record", tmp_path / "out"
    bot = write_bot(tmp_path / "bot.py", RECORDER % (fault, str(record)))
    flags = ["--no-sandbox", "--seed", 3, "--move-ms", 20, "--rules", "spanish", "--out", out]
    run("match", *rivals, bot, *flags)
    lines = run("replay", out, "--stdin-of", len(rivals)).stdout
    assert lines.encode() == record.read_bytes()
    assert len(set(re.findall(r'"time_ms":(\d+)', lines))) > 1
    assert "points_after" in lines
    assert ("match_end" in lines) == (not fault)


def test_a_bot_that_did_not_start_was_sent_hello_or_nothing(tmp_path):
    dies = write_bot(tmp_path / "dies.py", "sys.exit(1)")
    (tmp_path / "unbuilt").mkdir()
    (tmp_path / "unbuilt/bot.yaml").write_text("run: ./bot\nbuild: exit 1")
    run("match", dies, tmp_path / "unbuilt", "--out", out := tmp_path / "out")
    assert run("replay", out, "--stdin-of", "dies").stdout == '{"type":"hello","protocol":1}\n'
    assert run("replay", out, "--stdin-of", "unbuilt").stdout == ""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    out = tmp_path_factory.mktemp("replay") / "out"
    run("match", "greedy", "random", "--deals", 1, "--seed", 1, "-j", 1, "--out", out)
    return out


def test_a_replay_tells_every_turn_and_the_stored_result(stored):
    match = export(stored)[1]
    told = run("replay", stored, match["id"]).stdout
    assert len(re.findall(r"from the (stock|pile),", told)) == sum(match["decisions"]) // 2
    for name, total in zip(match["bots"], match["scores"], strict=True):
        assert re.search(rf"\d\. {name} +{total} points", told)


def test_one_seats_replay_hides_the_others_cards(stored):
    told = run("replay", stored, "1-0", "--seat", "greedy", "--cards", "spanish").stdout
    assert re.search(r"greedy +draws \w+ de (oros|copas|espadas|bastos) from the stock", told)
    rivals = re.findall(r"random +((?:is dealt|draws|takes).*)", told)
    public = r"(draws from the stock|takes \w+ de \w+ from the pile), (discards \w+ de \w+|closes)"
    assert rivals
    assert all(re.fullmatch(public, line) for line in rivals)


@pytest.mark.parametrize(
    ("words", "message"),
    [([], "add an id, such as"), (["1-0", "--seat", "2"], "seat 1 is random")],
)
def test_what_is_missing_is_named(stored, words, message):
    assert message in run("replay", stored, *words, code=2).stderr
