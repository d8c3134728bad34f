"""The wheel holds all that the command needs, away from the checkout."""

import os
import re
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.support.cli import ROOT

PACKAGES = [ROOT / "chinchon_cli", *ROOT.glob("*/chinchon_*/")]


def test_the_wheel_has_every_file_and_plays_from_anywhere(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        packed = set(archive.namelist())
    assert len(PACKAGES) == 4
    for package in PACKAGES:
        files = (f for f in package.rglob("*") if f.is_file() and "__pycache__" not in f.parts)
        assert {str(file.relative_to(package.parent)) for file in files} <= packed
    script = "import chinchon_referee as r, chinchon_cli.main as m; print(r.__file__); m.main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "match", "greedy", "random"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path / "site"))
    assert "wins" in done.stdout and "fault" not in done.stdout


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
                anchors = {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
                assert anchor in anchors, (page.name, target, anchor)
