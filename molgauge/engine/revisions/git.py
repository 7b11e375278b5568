"""Copies a commit or the working tree out of a repository, and writes nothing in that repository."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from molgauge.declare.errors import UsageError

# A hook sets these, and they would send every command to the user's repository and index.
REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
SETTINGS = (
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "submodule.recurse=false",
)
SUBMODULE, LINK = "160000", "120000"  # modes in a tree


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in REDIRECTIONS}


def git(folder: Path, *arguments: str | Path, **variables: str) -> str:
    settings = [word for setting in SETTINGS for word in ("-c", setting)]
    command = ["git", "--no-optional-locks", "-C", folder, *settings, *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, env=environment() | variables)
    except OSError as error:
        raise UsageError(f"git cannot be run: {error.strerror}") from None
    if done.returncode:
        raise UsageError(f"git: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def around(cls, folder: Path) -> Self:
        return cls(Path(git(folder, "rev-parse", "--show-toplevel")).resolve())

    def commit(self, name: str) -> str:
        try:
            return git(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        except UsageError:
            raise UsageError(f"there is no commit {name!r} in {self.root}. {self._advice()}") from None

    def export(self, commit: str, folder: Path) -> None:
        """Check a commit out in a new repository, which borrows this one's objects so that a build can ask git."""
        index = self._lend_history(commit, folder)
        # The user's repository does the checkout, since it has the filters and can fetch for a partial clone.
        git(self.root, f"--work-tree={folder}", "read-tree", "--reset", "-u", commit, GIT_INDEX_FILE=str(index))
        for line in _names(git(self.root, "ls-tree", "-r", "-z", commit)):
            about, _, name = line.partition("\t")
            if about.startswith(SUBMODULE) and (self.root / name / ".git").exists():
                inner = Repository(self.root / name)
                inner.export(inner.commit(about.split()[2]), folder / name)
            elif about.startswith(LINK):
                self._turn_inward(folder / name, folder)

    def export_working_tree(self, folder: Path) -> None:
        """Copy every file that git does not ignore. What it ignores was built, perhaps from older source."""
        self._lend_history(self.commit("HEAD"), folder)
        git(folder, "read-tree", "HEAD")
        tracked = _names(git(self.root, "ls-files", "-z"))
        new = _names(git(self.root, "ls-files", "-z", "--others", "--exclude-standard"))
        for name in dict.fromkeys([*tracked, *(each for each in new if not self._is_litter(Path(each)))]):
            source, copy = self.root / name, folder / name
            if source.is_symlink() or source.is_file():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, copy, follow_symlinks=False)
                self._turn_inward(copy, folder)
            elif (source / ".git").exists():
                Repository(source).export_working_tree(copy)

    def other_worktrees(self) -> list[Path]:
        lines = git(self.root, "worktree", "list", "--porcelain").splitlines()
        trees = [Path(line.removeprefix("worktree ")).resolve() for line in lines if line.startswith("worktree ")]
        return [tree for tree in trees if tree != self.root]

    def ignored_libraries(self) -> list[Path]:
        names = git(self.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "*.so", "*.dylib")
        return [self.root / name for name in _names(names)]

    def _is_litter(self, name: Path) -> bool:
        """What people forget to ignore: bytecode, saved failures, environments, and links to scratch folders."""
        path = self.root / name
        leads_out = path.is_symlink() and path.is_dir() and not path.resolve().is_relative_to(self.root)
        in_environment = (self.root / name.parts[0] / "pyvenv.cfg").is_file()
        return leads_out or in_environment or bool({"__pycache__", ".molgauge"} & set(name.parts))

    def _turn_inward(self, link: Path, folder: Path) -> None:
        """Point a copied link at the copy, if it leads back into the working tree."""
        target = link.resolve()
        if link.is_symlink() and target.is_relative_to(self.root) and not target.is_relative_to(folder.resolve()):
            link.unlink()
            link.symlink_to(folder.resolve() / target.relative_to(self.root))

    def _lend_history(self, commit: str, folder: Path) -> Path:
        """Start a repository whose HEAD is `commit`, and return the path of its index."""
        folder.mkdir(parents=True, exist_ok=True)
        hashing = git(self.root, "rev-parse", "--show-object-format")
        git(folder, "init", "--quiet", "--template=", f"--object-format={hashing}", GIT_DEFAULT_REF_FORMAT="files")
        own, (objects, shallow) = folder / ".git", map(self._git_path, ("objects", "shallow"))
        (own / "objects" / "info" / "alternates").write_bytes(os.fsencode(objects))
        if shallow.exists():
            shutil.copy(shallow, own)
        tags = git(self.root, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
        (own / "packed-refs").write_bytes(os.fsencode(tags + "\n" * bool(tags)))
        (own / "HEAD").write_text(f"{commit}\n")
        return own / "index"

    def _git_path(self, name: str) -> Path:
        return self.root / git(self.root, "rev-parse", "--git-path", name)

    def _advice(self) -> str:
        if self._git_path("shallow").exists():
            return "This clone is shallow: fetch the commit first, as in git fetch --depth=1 origin COMMIT"
        branches = git(self.root, "for-each-ref", "--count=12", "--sort=-committerdate", "--format=%(refname:short)")
        return f"It has: {', '.join(branches.splitlines())}" if branches else "It has no commits yet"


def _names(listing: str) -> list[str]:
    return listing.split("\0")[:-1]
