"""A project's files. Paths are POSIX-style strings relative to the project's root."""

import fnmatch
import os
import posixpath
import re
import time
from functools import cache, cached_property

from chitlint.base import git, limits
from chitlint.base.decoding import WESTERN, decode
from chitlint.base.errors import Problem, describe

_NEVER_ENTERED = frozenset({"node_modules", "__pycache__", "site-packages", "renv"})


def join(folder: str, *names: str) -> str:
    return posixpath.normpath(posixpath.join(folder, *names))


def suffix(path: str) -> str:
    name, _, ending = path.rpartition("/")[2].rpartition(".")
    return f".{ending.lower()}" if name.strip(".") else ""


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def folders_above(path: str) -> list[str]:
    """The folders that hold *path*, nearest first, ending with the root (``""``)."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def matches(path: str, patterns: list[str]) -> bool:
    """Whether a pattern names *path* or a folder above it. ``*`` also crosses folders."""
    return bool(patterns and _pattern(tuple(patterns)).match(path))


@cache
def _pattern(patterns: tuple[str, ...]) -> re.Pattern[str]:
    cleaned = [posixpath.normpath(pattern).lstrip("/") for pattern in patterns]
    cleaned += [pattern.replace("**/", "") for pattern in cleaned if "**/" in pattern]
    with_contents = [*cleaned, *("*" if name == "." else f"{name}/*" for name in cleaned)]
    return re.compile("|".join(map(fnmatch.translate, with_contents)))


class Files:
    """The files on disk."""

    #: Keeps the cached readings of another revision apart from the work tree's.
    revision = ""

    def __init__(self, root: str, *, confined: bool = False) -> None:
        self.root = root
        #: Whether drafts are untrusted, and so may read nothing outside the work tree.
        self.confined = confined
        #: The folders outside it from which sources may then still be read.
        self.source_folders: list[str] = []
        self.in_git = os.path.exists(os.path.join(root, ".git"))
        #: The text of files that an editor holds, which stands for what is on disk.
        self.unsaved: dict[str, str] = {}
        self._walks: dict[str, list[str]] = {}

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def relative(self, path: str) -> str:
        """A path of the system's (absolute, or from the working folder) as a project path."""
        try:
            path = os.path.relpath(path, self.root)
        except ValueError:  # on another Windows drive
            path = os.path.abspath(path)
        return path.replace(os.sep, "/")

    def locate(self, folder: str, name: str) -> str:
        """The project path of *name* as written in a file in *folder*."""
        name = os.path.expanduser(name) if name.startswith("~/") else name
        path = self.relative(name) if os.path.isabs(name) else join(folder, name)
        if name.isascii() or self.exists(path):
            return path
        import unicodedata

        # macOS takes composed and decomposed accents for the same name, and Linux does not.
        spellings = (unicodedata.normalize(form, path) for form in ("NFC", "NFD"))
        return next(filter(self.exists, spellings), path)

    def is_file(self, path: str) -> bool:
        if path in self.unsaved:
            return True
        if os.path.isfile(self.absolute(path)):
            return self.is_inside(path, [self.root])
        return path in self._not_checked_out

    @cached_property
    def index(self) -> dict[str, git.IndexEntry]:
        """What Git tracks. If Git cannot tell, this raises a Problem: no other list will do."""
        return git.index(self.root) if self.in_git else {}

    @cached_property
    def _not_checked_out(self) -> set[str]:
        """The tracked files that a sparse checkout leaves off the disk. Git still holds them."""
        unwatched = (p for p, e in self.index.items() if e.is_unwatched and not e.is_submodule)
        return {path for path in unwatched if not os.path.lexists(self.absolute(path))}

    def is_inside(self, path: str, folders: list[str]) -> bool:
        """Whether it may be read: with untrusted drafts, only if it really lies in these."""
        if not self.confined:
            return True
        place = os.path.realpath(self.absolute(path))
        for folder in map(os.path.realpath, folders):
            inner = os.sep + place.removeprefix(folder.rstrip(os.sep) + os.sep)
            is_gits = f"{os.sep}.git{os.sep}" in inner and f"annex{os.sep}objects" not in inner
            if (place + os.sep).startswith(folder.rstrip(os.sep) + os.sep) and not is_gits:
                return True
        return False

    def may_be_source(self, path: str) -> bool:
        return self.is_inside(path, [self.root, *self.source_folders])

    def exists(self, path: str) -> bool:
        """Like ``is_file``, but true of a dangling link too, such as git-annex leaves."""
        place = self.absolute(path)
        return os.path.lexists(place) and not os.path.isdir(place)

    def differs(self, path: str) -> bool:
        """Whether the work tree's file may be another than this one."""
        return False

    def is_later(self, path: str) -> bool:
        """Whether the file came only after this state of the project."""
        return False

    def on_disk(self, path: str) -> str:
        """Where another program can open the file."""
        return self.absolute(path)

    def read(self, path: str) -> bytes:
        if path in self.unsaved:
            return self.unsaved[path].encode(errors="replace")
        if not self.is_file(path):
            raise Problem(path, "there is no such file", "Restore it, or correct its name.")
        if path in self._not_checked_out:
            return git.output(self.root, "cat-file", "blob", self.index[path].object)
        try:
            with open(self.absolute(path), "rb") as stream:
                if os.fstat(stream.fileno()).st_size > limits.for_file(path):
                    raise limits.too_large(path, limits.for_file(path))
                return stream.read()
        except OSError as error:
            cause = f"it cannot be read ({describe(error)})"
            raise Problem(path, cause, "Check the file's permissions.") from None

    def text(self, path: str, legacy: tuple[str, ...] = WESTERN) -> str:
        return decode(self.read(path), path, legacy)

    def find_all(self, pattern: str, path: str) -> list[str]:
        """What a regular expression finds in a file; nothing if the file cannot be read."""
        try:
            return re.findall(pattern, self.read(path).decode(errors="replace"))
        except Problem:
            return []

    def stamp(self, path: str) -> str:
        """Its size and times; "" if it could change again within one tick of the disk's clock."""
        if path in self.unsaved or self.differs(path) or not self.is_file(path):
            return ""
        if path in self._not_checked_out:
            return self.index[path].object
        status = os.stat(self.absolute(path))
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        tick = 50_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_000_000_000
        if os.name != "posix" or time.time_ns() - changed < tick:  # only POSIX has a change time
            return ""
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def tracked(self) -> list[str]:
        """What Git tracks; outside Git, everything."""
        return list(self.index) if self.in_git else self.walk()

    @cached_property
    def in_clone(self) -> dict[str, None]:
        """The files that a fresh clone would have, in order: tracked ones and the submodules'."""
        submodules = (path for path, entry in self.index.items() if entry.is_submodule)
        return dict.fromkeys([*self.tracked(), *(p for s in submodules for p in self.walk(s))])

    def is_in_clone(self, path: str) -> bool:
        return (not self.in_git or path in self.in_clone) and self.is_file(path)

    def uncommitted(self) -> set[str]:
        """The files that are new or edited since the last commit; outside Git, all."""
        if not self.in_git:
            return set(self.walk())
        rows = git.names(self.root, "status", "--porcelain", "-z", "--no-renames", "-uall")
        return {row[3:] for row in rows}

    def unignored(self, folder: str) -> list[str]:
        """What Git does not ignore below *folder*; if it ignores the folder itself, everything."""
        arguments = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", folder)
        listed = set(git.names(self.root, *arguments)) if self.in_git else set()
        return [
            path for path in self.walk(folder) if not listed or path in listed or self.differs(path)
        ]

    def walk(self, folder: str = "") -> list[str]:
        """Every file below *folder*, ignored or not, less hidden folders and environments."""
        if folder not in self._walks:
            found: list[str] = []
            top = self.absolute(folder)
            base = self.relative(top)
            for current, folders, names in os.walk(top):
                if current != top and ("pyvenv.cfg" in names or "conda-meta" in folders):
                    folders.clear()
                    continue
                folders[:] = [f for f in folders if f[0] != "." and f not in _NEVER_ENTERED]
                place = join(base, current[len(top) :].replace(os.sep, "/").strip("/"))
                found += names if place == "." else [f"{place}/{name}" for name in names]
            self._walks[folder] = sorted(found)
        return self._walks[folder]
