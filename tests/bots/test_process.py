"""The referee's side of the pipes, in this process."""

import os
import tracemalloc

import pytest

from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.naming import file_bot
from chinchon_referee.bots.process import Failure
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.stopwatch import Stopwatch
from tests.support.cli import wait_until, write_bot

DRAW = b'{"type":"draw"}\n'


@pytest.fixture
def launch(tmp_path):
    with BotHost(Conditions(sandbox=False), tmp_path) as host:
        yield lambda code: host.launch(file_bot(write_bot(tmp_path / "bot.py", code)))


def test_a_write_to_a_bot_that_does_not_read_times_out(launch):
    process = launch("def hello(m): say(action='ready'); time.sleep(30)")
    process.send(b"x" * 1_000_000)
    failure = process.wait(Stopwatch(), 0.1, lambda: None)
    assert isinstance(failure, Failure) and failure.kind == "timeout"
    assert process.unsent


def test_a_reply_that_is_waiting_at_the_deadline_is_on_time(launch):
    process = launch("""def draw(m): os.write(1, b'{"action":"draw","from":"stock"}\\n')""")
    process.send(DRAW)
    wait_until(lambda: process.poll_stdout(10))
    assert process.wait(Stopwatch(), 0, lambda: None).source == "stock"


@pytest.mark.parametrize("pipe", [1, 2])
def test_memory_stays_flat_under_a_flood(launch, pipe):
    flood = f"[os.write({pipe}, b'chatter\\n' * 8192) for _ in range(1000)]"
    process = launch(f"def draw(m): {flood}; legal_draw(m)")
    tracemalloc.start()
    try:
        process.send(DRAW)
        reply = process.wait(Stopwatch(), 60, lambda: None)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert reply.source == "stock"
    assert peak < 2_000_000


def test_a_stopped_bot_leaves_no_descriptor_or_scratch_folder(tmp_path):
    bot = file_bot(write_bot(tmp_path / "bot.py", "os.mkdir(os.environ['TMPDIR'] + '/locked', 0)"))
    (workspace := tmp_path / "workspace").mkdir()
    before = os.listdir("/dev/fd")
    with BotHost(Conditions(sandbox=False), workspace) as host:
        host.launch(bot)
        assert os.listdir(workspace)
    assert (os.listdir("/dev/fd"), os.listdir(workspace)) == (before, [])
