import pytest

from molgauge import UsageError
from molgauge.engine.revisions.git import Repository, git


@pytest.fixture
def copy(tmp_path_factory):
    return tmp_path_factory.mktemp("copy")


def files(folder):
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {name.as_posix() for name in names if name.parts[0] != "site" and ".git" not in name.parts}


def test_commit_is_copied_whole_with_its_tags(repository, copy):
    repository.write(".gitattributes", "kernel.py export-ignore\n")
    commit = repository.commit()
    repository.git("tag", "--annotate", "--message", "One", "v1.0")
    repository.git("sparse-checkout", "set", "--no-cone", "molgauge.toml")
    before = repository.state()
    Repository(repository.folder).export(commit, copy)
    assert files(copy) == {".gitattributes", "kernel.py", "molgauge.toml"}
    assert git(copy, "describe", "--dirty") == "v1.0"
    assert repository.state() == before


def test_working_tree_has_new_files_and_no_ignored_or_deleted_ones(repository, copy):
    for name in "new é.py", "stale.so", "venv/pyvenv.cfg", "__pycache__/kernel.pyc":
        repository.write(name, "")
    repository.write(".gitignore", "*.so")
    (repository.folder / "kernel.py").unlink()
    (repository.folder / "link.py").symlink_to(repository.folder / "new é.py")
    Repository(repository.folder).export_working_tree(copy)
    assert files(copy) == {".gitignore", "new é.py", "link.py", "molgauge.toml"}


def test_hook_does_not_send_the_checkout_to_the_users_index(repository, copy, monkeypatch):
    commit = repository.git("rev-parse", "HEAD")
    repository.write("later.py", "")
    repository.commit()
    before = repository.state()
    monkeypatch.setenv("GIT_DIR", str(repository.folder / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repository.folder / ".git" / "index"))
    Repository(repository.folder).export(commit, copy)
    assert files(copy) == {"kernel.py", "molgauge.toml"} and repository.state() == before


def test_submodule_is_at_the_commits_own_version(repository, copy, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    repository.git("clone", "--quiet", ".", library)
    repository.git("submodule", "--quiet", "add", library, "library")
    commit = repository.commit()
    repository.write("library/kernel.py", "newer")
    repository.git("commit", "--quiet", "--all", "--message", "Newer", folder=repository.folder / "library")
    Repository(repository.folder).export(commit, copy / "old")
    Repository(repository.folder).export_working_tree(copy / "new")
    assert [(copy / age / "library" / "kernel.py").read_text() == "newer" for age in ("old", "new")] == [False, True]


def test_shallow_clone_says_what_to_fetch_and_then_works(repository, copy):
    base = repository.git("rev-parse", "HEAD")
    repository.commit()
    repository.git("clone", "--quiet", "--depth=1", repository.folder.as_uri(), copy / "clone")
    clone = Repository.around(copy / "clone")
    with pytest.raises(UsageError, match="shallow: fetch"):
        clone.commit("HEAD~1")
    repository.git("fetch", "--quiet", "--depth=1", "origin", base, folder=clone.root)
    clone.export(clone.commit(base), copy / "base")
    assert git(copy / "base", "log", "--format=%H") == base


def test_linked_worktree(repository, copy):
    repository.git("worktree", "add", "--quiet", copy / "linked")
    linked = Repository.around(copy / "linked")
    linked.export(linked.commit("HEAD"), copy / "base")
    assert git(copy / "base", "status", "--porcelain") == "" and "kernel.py" in files(copy / "base")


def test_no_link_leads_a_build_out_of_the_copy(repository, copy, tmp_path_factory):
    (repository.folder / "build").symlink_to(tmp_path_factory.mktemp("scratch"))
    (repository.folder / "current").symlink_to(repository.folder / "site")
    Repository(repository.folder).export_working_tree(copy / "tree")
    assert not (copy / "tree" / "build").exists() and (copy / "tree" / "current").resolve() == copy / "tree" / "site"
    Repository(repository.folder).export(repository.commit(), copy / "commit")
    assert (copy / "commit" / "current").resolve() == copy / "commit" / "site"
