"""Which files are a bot's own: what is copied, hashed and readable."""

import ast
import os
import sys
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Final

from chinchon_referee.bots.languages import is_native
from chinchon_referee.bots.program import Program
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import quoted

STORE_FILE: Final = "results.sqlite"
MAX_FILES: Final = 100_000
MAX_MB: Final = 2048

_LITTER: Final = (
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".gradle", ".ipynb_checkpoints", ".hypothesis"),
    *("__pycache__", "__MACOSX", ".*_cache", ".cache", ".DS_Store", "Thumbs.db", "._*"),
    *("*~", ".*.sw?", "*.results"),
)
_BUILD_OUTPUT: Final = ("*.o", "*.class", "*.dSYM", "a.out")
_LARGEST_PARSED_MODULE: Final = 2 << 20


def is_litter(name: str) -> bool:
    """Caches, version control, and what editors and archivers leave behind."""
    return any(fnmatch(name, pattern) for pattern in _LITTER)


def is_installed(folder: Path) -> bool:
    """Here nothing is litter: a library's byte code is slow to make again at every start."""
    return "site-packages" in folder.parts


def own_files(bot: Program, secrets: Collection[str], rivals: Collection[str]) -> tuple[str, ...]:
    """Paths from the bot's folder. Secrets and rivals' files are real paths to leave out.

    A rival's file is still this bot's if its command names it or its Python imports it.
    """
    if bot.is_built_in:
        return ()
    folder = Path(os.path.realpath(bot.folder))
    named = named_files(bot)
    if os.path.isdir(bot.origin):
        others = set(rivals).difference(map(os.path.realpath, named))
        left_out = {*secrets, *others, *bot.left_out}
        if not (folder / bot.run[0]).is_relative_to(referees_venv := os.path.realpath(sys.prefix)):
            left_out.add(referees_venv)
        files = _limited(bot, _walk(folder, left_out, bot))
        return tuple(sorted(os.path.relpath(path, folder) for path in files))
    hidden = set(map(Path, secrets)) - {folder, *folder.parents}
    allowed = (path for path in named if hidden.isdisjoint(_lineage(path)))
    return tuple(sorted({os.path.relpath(path, bot.folder) for path in _limited(bot, allowed)}))


def _lineage(path: Path) -> list[Path]:
    real = Path(os.path.realpath(path))
    return [real, *real.parents]


def named_files(bot: Program) -> list[Path]:
    """The files among the bot's words, and the sibling modules that those import."""
    if bot.is_built_in:
        return []
    words = [Path(bot.folder, word) for word in (bot.origin, *bot.run) if word]
    found = dict.fromkeys(path for path in words if os.path.isfile(path))
    for script in [path for path in found if path.suffix == ".py"]:
        waiting = [script]
        while waiting:
            for module in _imports(waiting.pop(), script.parent):
                if module not in found:
                    found[module] = None
                    waiting.append(module)
    return list(found)


def _imports(module: Path, root: Path) -> Iterator[Path]:
    try:
        if module.stat().st_size > _LARGEST_PARSED_MODULE:
            return
        tree = ast.parse(module.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return  # Python will say what is wrong when the bot starts.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            start, dotted = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            if node.level > len(module.relative_to(root).parts) - 1:
                continue
            start = module.parents[node.level - 1] if node.level else root
            dotted = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
        else:
            continue
        for name in dotted:
            path = start
            for part in name.split("."):
                path = path / part
                yield from filter(os.path.isfile, (Path(f"{path}.py"), path / "__init__.py"))


def _walk(root: Path, left_out: Collection[str], bot: Program) -> Iterator[Path]:
    for folder, subfolders, files in os.walk(root):
        installed = is_installed(Path(folder).relative_to(root))
        kept = [
            path
            for path in (Path(folder, name) for name in subfolders + files)
            if os.path.realpath(path) not in left_out
            and (installed or not (is_litter(path.name) or _is_build_output(path, root, bot)))
            and not os.path.exists(path / STORE_FILE)
        ]
        subfolders[:] = [path.name for path in kept if not path.is_symlink() and path.is_dir()]
        yield from (path for path in kept if path.is_symlink() or path.is_file())


def _is_build_output(path: Path, root: Path, bot: Program) -> bool:
    if not bot.build:
        return False
    if path.name == "target":
        return any((path.parent / file).exists() for file in ("Cargo.toml", "pom.xml"))
    is_program = path == root / bot.run[0] or (path.parent == root and not path.suffix)
    return any(fnmatch(path.name, pattern) for pattern in _BUILD_OUTPUT) or (
        is_program and path.is_file() and is_native(path)
    )


def _limited(bot: Program, files: Iterator[Path]) -> Iterator[Path]:
    size = 0
    for count, path in enumerate(files, 1):
        size += path.lstat().st_size
        if count > MAX_FILES or size > MAX_MB << 20:
            raise InputError(
                f"{quoted(bot.name)} has more than {MAX_FILES:,} files or {MAX_MB} MB: "
                "give it a folder of its own, and name large data with `allow_read`"
            )
        yield path
