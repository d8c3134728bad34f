import re
import shlex
import subprocess

from tests.support.cli import CHINCHON, ROOT


def test_every_command_of_the_tutorial_works(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    shown = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            bot = tmp_path / "mybot/bot.py"
            starter = bot.read_text()
            start, end = starter.index("    def discard"), starter.index("    # ---- END")
            bot.write_text(starter[:start] + block + starter[end:])
            continue
        script = f'chinchon() {{ {shlex.join(CHINCHON)} "$@"; }}\n{block}'
        done = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, input="", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        shown += done.stdout
    assert re.search(r"1 +mybot +(1\.0|0\.9)", shown)
    assert " fault" not in shown
    assert '"type":"match_end"' in (tmp_path / "input.jsonl").read_text()
