import shlex
import subprocess

from tests.support.cli import CHINCHON, require, run


def test_bash_completes_commands_flags_choices_and_bots(tmp_path):
    require("bash")
    (tmp_path / "great.py").touch()
    program = tmp_path / "chinchon"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(CHINCHON)} "$@"\n')
    program.chmod(0o755)
    script = run("completion", "bash").stdout
    for typed in ("repl", "new ru", "hand --tab", "check gre"):
        script += f"""
            COMP_WORDS=(chinchon {typed}) COMP_CWORD={len(typed.split())} COMPREPLY=()
            _chinchon_completion ./chinchon; echo "${{COMPREPLY[*]}}"
        """
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["replay", "rust", "--table", "greedy great.py"], done.stderr
