"""What a confined bot can and cannot do. Each refusal is shown to work with the sandbox off."""

import os
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from tests.support.cli import export, needs_sandbox, rows, run, run_json, write_bot
from tests.support.probe import what_worked, write_probe

pytestmark = needs_sandbox

# Runs the command as user 65534, who keeps only the right to read this checkout and its Python.
AS_NOBODY = """
import ctypes, os, sys
libc = ctypes.CDLL(None)
libc.prctl(8, 1, 0, 0, 0)  # PR_SET_KEEPCAPS
os.setgroups([]); os.setgid(65534); os.setuid(65534)
read_anything = 1 << 2
libc.capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)(*[read_anything] * 3))
libc.prctl(47, 2, 2, 0, 0)  # PR_CAP_AMBIENT_RAISE
"""
OLD_KERNEL = "import chinchon_referee.bots.sandbox as s; s.landlock_abi = lambda: 1\n"


def run_after(prelude, *words, code=0):
    script = f"{prelude}\nfrom chinchon_cli.main import main\nmain()"
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, words)], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process.pid
        process.kill()


@pytest.fixture
def listeners(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        local.bind(f"\0chinchon-test-{os.getpid()}")
        yield tcp.getsockname()[1], local.getsockname()


def forbidden(folder, bystander, listeners):
    port, local = listeners
    (folder / "private.txt").write_text("private")
    private = repr(str(folder / "private.txt"))
    return {
        "read a file": f"open({private}).read()",
        "list a folder": f"os.listdir({str(folder)!r})",
        "write a file": f"open({str(folder / 'left.txt')!r}, 'w')",
        "write its own folder": "open('left.txt', 'w')",
        "empty a file": f"os.truncate({private}, 3)",
        "empty it on opening": f"os.open({private}, os.O_RDONLY | os.O_TRUNC)",
        "link a file": f"os.link({private}, os.environ['TMPDIR'] + '/link')",
        "change a mode": f"os.chmod({private}, 0o606); assert os.stat({private}).st_mode & 2",
        "change a time": f"os.utime({private}, (7, 7)); assert os.stat({private}).st_mtime == 7",
        "watch a file": f"call('inotify_add_watch', libc.inotify_init(), {private}.encode(), 1)",
        "lock a file": (
            "held = open(__file__); fcntl.flock(held, fcntl.LOCK_EX)\n"
            "assert not works('fcntl.flock(open(__file__), fcntl.LOCK_EX | fcntl.LOCK_NB)')\n"
            "held.close()"
        ),
        "referee's command": "open(f'/proc/{os.getppid()}/cmdline').read()",
        "referee's environment": "open(f'/proc/{os.getppid()}/environ').read()",
        "referee's files": "os.readlink(f'/proc/{os.getppid()}/fd/0')",
        "inherit variables": "assert 'PYTEST_CURRENT_TEST' in os.environ",
        "signal the referee": "os.kill(os.getppid(), 0)",
        "signal another": f"os.kill({bystander}, 0)",
        "slow another": f"os.setpriority(os.PRIO_PROCESS, {bystander}, 19)",
        "limit another": f"resource.prlimit({bystander}, resource.RLIMIT_CORE, (0, 0))",
        "choose its core": "os.sched_setaffinity(0, os.sched_getaffinity(0))",
        "leave its group": "subprocess.run(['true'], start_new_session=True)",
        "tcp": f"socket.create_connection(('127.0.0.1', {port}))",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {port}))",
        "local socket": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'', {local!r})",
        "shared memory": "call('shmctl', libc.shmget(0, 4096, 0o600), 0, 0)",
        "hidden memory": "os.memfd_create('x')",
        "wake itself": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETSIG, signal.SIGCONT)",
    }


ALLOWED = {
    "scratch": "open(os.environ['TMPDIR'] + '/note', 'w'); os.mkdir(os.environ['TMPDIR'] + '/d')",
    "temporary file": "tempfile.TemporaryFile().write(b'x')",
    "own file": "open(__file__).read()",
    "child": "assert subprocess.run(['sh', '-c', 'echo >/dev/null']).returncode == 0",
    "thread": "import threading; threading.Thread(target=int).start()",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "sqlite": "import sqlite3; sqlite3.connect(tempfile.mktemp()).execute('create table t(a)')",
    "numpy": "import numpy; numpy.eye(3) @ numpy.eye(3)",
    "own status": "open('/proc/self/status').read()",
}


@pytest.mark.parametrize(
    ("prelude", "flags"),
    [("", []), (OLD_KERNEL, []), ("", ["--no-sandbox"])],
    ids=["on", "old", "off"],
)
def test_what_the_sandbox_stops(tmp_path, bystander, listeners, prelude, flags):
    refused = forbidden(tmp_path, bystander, listeners)
    bot = write_probe(tmp_path / "probe.py", ALLOWED | refused)
    run_after(prelude, "match", bot, "random", "--out", tmp_path / "out", *flags)
    assert what_worked(tmp_path / "out", "probe") == {*ALLOWED, *(refused if flags else ())}


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
def test_the_sandbox_needs_no_root(bystander, listeners):
    """Shell bots, since root's Python may be out of an ordinary user's reach."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "private.txt").write_text("private")
        (folder / "probe.sh").write_text(
            textwrap.dedent(f"""
            try() {{ (eval "$2") >/dev/null 2>&1 && echo "$1" >&2; }}
            id -u >&2
            try scratch 'echo > $TMPDIR/note'
            try read 'cat {folder}/private.txt'
            try write 'echo > {folder}/left.txt'
            try signal 'kill -0 $PPID'
            try command 'cat /proc/$PPID/cmdline'
            try network 'echo > /dev/tcp/127.0.0.1/{listeners[0]}'
            """)
        )
        for path in (folder, *folder.iterdir()):
            os.chown(path, 65534, 65534)
        logs = []
        for flags in ([], ["--no-sandbox"]):
            out = folder / f"out{len(flags)}"
            run_after(AS_NOBODY, "match", *[folder / "probe.sh"] * 2, "--out", out, *flags)
            logs.append(export(out, "--full")[0]["logs"][0].split())
    assert logs[0] == ["65534", "scratch"]
    assert logs[1] == ["65534", "scratch", "read", "write", "signal", "command", "network"]


def test_secrets_and_rivals_stay_hidden_even_in_a_bots_own_folder(tmp_path):
    hidden = ["cup.yaml", "cup.yaml~", "cup.results/results.sqlite", "rival.py", "aide.py"]
    hidden += ["other/bot.py", "shortcut", ".git/config"]
    attempts = {"data": "open('data.txt')", "model": f"open({str(tmp_path / 'data.txt')!r})"}
    attempts["env"] = "assert os.environ['LEVEL'] == '007'"
    for name in hidden:
        attempts |= {name: f"open({name!r})", f"/{name}": f"open({str(tmp_path / name)!r})"}
    write_probe(tmp_path / "spy.py", attempts)
    write_bot(tmp_path / "rival.py", "import aide")
    write_bot(tmp_path / "other" / "bot.py")
    (tmp_path / ".git").mkdir()
    for name in ("aide.py", "data.txt", "cup.yaml~", ".git/config"):
        (tmp_path / name).write_text("")
    (tmp_path / "shortcut").symlink_to(tmp_path / "cup.yaml")
    (tmp_path / "cup.yaml").write_text(
        "deals: 1\nbots:\n"
        "- {name: spy, dir: ., run: spy.py, env: {LEVEL: 007}, allow_read: [data.txt]}\n"
        "- rival.py\n- other\n"
    )
    result = run_json("tournament", tmp_path / "cup.yaml")
    assert what_worked(tmp_path / "cup.results", "spy") == {"data", "model", "env"}
    assert not any(row["faults"] for row in result["standings"])


def test_allow_read_never_opens_a_secret_beneath_it(tmp_path):
    names = ["cup.yaml", "cup.results/results.sqlite", "rival.py", "aide.py", "model.bin"]
    write_probe(tmp_path / "spy.py", {name: f"open({str(tmp_path / name)!r})" for name in names})
    write_bot(tmp_path / "rival.py", "import aide")
    for name in ("model.bin", "aide.py"):
        (tmp_path / name).write_text("")
    (tmp_path / "cup.yaml").write_text("deals: 1\nbots: [{run: spy.py, allow_read: .}, rival.py]")
    run("tournament", tmp_path / "cup.yaml")
    assert what_worked(tmp_path / "cup.results", "spy") == {"model.bin"}


def test_importing_a_rival_does_not_make_it_readable(tmp_path):
    write_bot(tmp_path / "spy.py", "import rival")
    write_bot(tmp_path / "rival.py")
    (tmp_path / "cup.yaml").write_text("deals: 1\nbots: [spy.py, rival.py]")
    run("tournament", tmp_path / "cup.yaml")
    assert "No module named 'rival'" in export(tmp_path / "cup.results")[0]["faults"][0]["log"]


def test_each_process_starts_with_an_empty_scratch_folder(tmp_path):
    bot = write_bot(
        tmp_path / "hoarder.py",
        """
        assert os.environ["HOME"] == os.environ["TMPDIR"] and not os.listdir(os.environ["HOME"])
        open(os.environ["HOME"] + "/cards", "w")
        def match_end(m): sys.exit(0)
        """,
    )
    assert rows(run_json("match", bot, "random", "--deals", 3))["hoarder"]["faults"] == {}


@pytest.mark.parametrize(
    ("greed", "rule"),
    [
        ("x = b'x' * 150_000_000", "memory"),
        ("os.fork(); os.fork(); x = os.urandom(30_000_000)", "memory"),
        ("[os.fork() or os.execvp('sleep', ['sleep', '30']) for _ in range(12)]", "processes"),
        ("open(os.environ['TMPDIR'] + '/big', 'wb').write(bytes(9_000_000))", "scratch"),
        ("[open(f'{os.environ[\"TMPDIR\"]}/{i}', 'w') for i in range(1000)]", "scratch"),
        (
            "import tempfile; x = [tempfile.TemporaryFile() for _ in range(4)]; "
            "[f.write(bytes(1_000_000)) for f in x]",
            "scratch",
        ),
    ],
)
def test_limits(verdict, greed, rule):
    limits = {"memory_mb": 100, "processes": 8, "scratch_mb": 2}
    fault = verdict(f"def draw(m): {greed}; time.sleep(30)", "--no-clock", limits=limits)
    assert (fault["kind"], rule in fault["rule"]) == ("resources", True), fault


def test_a_permission_error_points_at_the_sandbox(verdict):
    advice = verdict("def draw(m): open('notes.txt', 'w')")["advice"]
    assert "sandbox" in advice and "allow_read" in advice and "--no-sandbox" in advice


def test_a_build_is_confined_and_works_on_a_copy(tmp_path):
    write_bot(tmp_path / "entry" / "source.txt")
    (tmp_path / "private.txt").write_text("private")
    build = f"cp source.txt bot.py && ! cat {tmp_path}/private.txt && ! cp bot.py {tmp_path}"
    (tmp_path / "entry" / "bot.yaml").write_text(f"build: {build}\nrun: bot.py")
    assert run_json("match", tmp_path / "entry", "random")["match"]["faults"] == []
    assert sorted(os.listdir(tmp_path / "entry")) == ["bot.yaml", "source.txt"]


NO_LANDLOCK = "import chinchon_referee.bots.sandbox as s; s.landlock_abi = lambda: 0\n"


def test_with_no_sandbox_to_be_had_a_tournament_of_strangers_is_refused(tmp_path):
    write_bot(tmp_path / "bot.py")
    (event := tmp_path / "cup.yaml").write_text("deals: 1\nbots: [bot.py, random]")
    refusal = run_after(NO_LANDLOCK, "tournament", event, "-j", 1, code=2).stderr
    assert f"chinchon tournament {event} -j 1 --no-sandbox" in refusal
    run_after(NO_LANDLOCK, "tournament", event, "-j", 1, "--no-sandbox")


def test_with_no_sandbox_to_be_had_the_rest_runs_and_says_so(tmp_path):
    (event := tmp_path / "cup.yaml").write_text("deals: 1\nbots: [greedy, random]")
    for words in (["tournament", event], ["match", write_bot(tmp_path / "bot.py"), "random"]):
        assert run_after(NO_LANDLOCK, *words).stderr.count("no sandbox") == 1
