"""Where the workflow gets molgauge from. No address here is ever contacted."""

import json
import shutil

import pytest

from molgauge.scaffold.origin import Origin, UnreachableError, origin_of
from tests.machines import commit_all, git

COMMIT = "c" * 40


@pytest.fixture
def install(project):
    def install(direct):
        project.write("site/molgauge/__init__.py", "# the code")
        project.write("site/molgauge-1.dist-info/METADATA", "Name: molgauge\nVersion: 1\n")
        if direct:
            project.write("site/molgauge-1.dist-info/direct_url.json", json.dumps(direct))
        return project.folder / "site" / "molgauge"

    return install


@pytest.fixture
def checkout(project):
    project.write("clone/molgauge/__init__.py", "# the code")
    project.write("clone/pyproject.toml", '[project]\nname = "molgauge"')
    folder = project.folder / "clone"
    commit_all(folder)
    git(folder, "remote", "add", "origin", "https://me:secret@example.org/molgauge.git")
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    return folder


def from_git(url, commit=COMMIT):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": commit, "requested_revision": "main"}}


@pytest.mark.parametrize(
    ("url", "address", "private"),
    [
        ("https://example.org/a/b.git", "https://example.org/a/b.git", False),
        ("https://secret@example.org:8443/b", "https://example.org:8443/b", True),
        ("https://me:se@cret@example.org/b?token=secret", "https://example.org/b", True),
        ("git@github.com:a/b.git", "https://github.com/a/b.git", False),
        ("ssh://git:secret@example.org:22/a/b", "ssh://git@example.org:22/a/b", True),
    ],
)
def test_git_address_is_pinned_and_loses_its_credentials(install, url, address, private):
    assert origin_of(install(from_git(url))) == Origin(f"git+{address}@{COMMIT}", private)


def test_archive_is_pinned_by_its_hash(install):
    direct = {"url": "https://example.org/m.zip", "archive_info": {"hashes": {"sha256": "ab"}}, "subdirectory": "in"}
    assert origin_of(install(direct)).address == "https://example.org/m.zip#sha256=ab&subdirectory=in"


@pytest.mark.parametrize(
    ("direct", "why"),
    [
        (None, "no record"),
        ({"url": "file:///m.whl", "archive_info": {"hashes": {"sha256": "ab"}}}, "only this machine"),
        ({"url": "https://example.org/m.whl?key=secret", "archive_info": {"hashes": {"sha256": "ab"}}}, "signed"),
        ({"url": "https://example.org/m.whl", "archive_info": {}}, "hash"),
        ({"url": "file:///gone", "dir_info": {}}, "changed or gone"),
        (from_git("file:///gone"), "changed or gone"),
    ],
)
def test_what_no_address_gives(install, direct, why):
    with pytest.raises(UnreachableError, match=why):
        origin_of(install(direct))


def test_checkout_gives_its_remote_however_it_was_installed(install, checkout):
    commit = git(checkout, "rev-parse", "HEAD")
    expected = Origin(f"git+https://example.org/molgauge.git@{commit}", private=True)
    assert origin_of(checkout / "molgauge") == expected
    assert origin_of(install({"url": checkout.as_uri(), "dir_info": {}})) == expected
    assert origin_of(install(from_git(checkout.as_uri(), commit))) == expected


def test_checkout_that_differs_from_its_remote_or_from_the_install_is_not_trusted(install, checkout):
    def why(package):
        with pytest.raises(UnreachableError) as caught:
            origin_of(package)
        return str(caught.value)

    (checkout / "molgauge" / "new.py").touch()
    assert "not committed" in why(checkout / "molgauge")
    commit_all(checkout)
    assert "not been pushed" in why(checkout / "molgauge")
    git(checkout, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert "since changed" in why(install({"url": checkout.as_uri(), "dir_info": {}}))
    git(checkout, "remote", "set-url", "origin", "../elsewhere")
    assert "not been pushed" in why(checkout / "molgauge")
    shutil.rmtree(checkout / ".git")
    assert "not a git checkout" in why(checkout / "molgauge")
