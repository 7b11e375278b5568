"""Where this copy of molgauge came from, as an address from which another machine gets the very same code."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.engine.revisions.git import git
from molgauge.scaffold.wheel import package_files

# These serve over HTTPS whatever they serve over SSH, for which a runner has no key.
FORGES = ("github.com", "gitlab.com", "codeberg.org", "bitbucket.org")
SOURCES = ("molgauge", "reference", "implementations", "pyproject.toml")


class Origin(NamedTuple):
    address: str  # pinned, and free of credentials
    private: bool  # whether it seems to need some


class UnreachableError(Exception):
    """No address gives this copy. The message goes on from "it"."""


def installed(package: Path) -> metadata.Distribution | None:
    """Return the distribution that these files belong to, or else any that describes molgauge."""
    found = list(metadata.distributions(name="molgauge"))
    own = (each for each in found if Path(str(each.locate_file("molgauge"))).resolve() == package.resolve())
    return next(own, found[0] if found else None)


def origin_of(package: Path) -> Origin:
    if (package.parent / "pyproject.toml").is_file() and Project.around(package.parent).is_molgauge:
        return _of_checkout(package.parent)
    distribution = installed(package)
    direct = json.loads((distribution and distribution.read_text("direct_url.json")) or "{}")
    if not direct:
        raise UnreachableError("has no record of where it was installed from")
    url, inner = direct["url"], direct.get("subdirectory", "")
    folder = Path(unquote(urlsplit(url).path)) if url.startswith("file:") else None
    if "archive_info" in direct:
        return _of_archive(url, direct["archive_info"].get("hashes", {}).get("sha256"), inner)
    if direct.get("vcs_info", {}).get("vcs") == "git":
        commit = direct["vcs_info"]["commit_id"]
        return _of_commit(_remote_with(commit, folder) if folder else url, commit, inner)
    if folder is None or "dir_info" not in direct:
        raise UnreachableError("came from a source that is neither git nor an archive")
    if package_files(folder / inner / "molgauge") != package_files(package):
        raise UnreachableError("was installed from a folder that has since changed or gone")
    return _of_checkout(folder / inner)


def _of_checkout(folder: Path) -> Origin:
    try:
        git(folder, "ls-files", "--error-unmatch", "molgauge/__init__.py")
        commit, inner = git(folder, "rev-parse", "HEAD"), git(folder, "rev-parse", "--show-prefix")
        changes = git(folder, "status", "--porcelain", "--untracked-files=normal", "--", *SOURCES)
    except UsageError:
        raise UnreachableError("came from a folder that is not a git checkout") from None
    if changes:
        raise UnreachableError("came from a checkout with changes that are not committed")
    return _of_commit(_remote_with(commit, folder), commit, inner.rstrip("/"))


def _remote_with(commit: str, folder: Path) -> str:
    """Return the address of a remote on the network that is known to have a commit."""
    try:
        for remote in sorted(git(folder, "remote").split(), key=lambda name: name != "origin"):
            url = git(folder, "remote", "get-url", "--", remote)
            if _is_on_network(url) and git(folder, "for-each-ref", "--contains", commit, f"refs/remotes/{remote}/"):
                return url
    except UsageError:
        raise UnreachableError("came from a repository that has since changed or gone") from None
    raise UnreachableError("came from a commit that has not been pushed to a remote on the network")


def _of_commit(url: str, commit: str, inner: str) -> Origin:
    if not _is_on_network(url):
        raise UnreachableError("came from a repository that only this machine can reach")
    place, private = _without_credentials(url)
    return Origin(f"git+{place}@{commit}" + f"#subdirectory={quote(inner)}" * bool(inner), private)


def _of_archive(url: str, sha256: str | None, inner: str) -> Origin:
    if not _is_on_network(url):
        raise UnreachableError("was installed from a file that only this machine can reach")
    if urlsplit(url).query:
        raise UnreachableError("was installed from an address that may be signed")
    if not sha256:
        raise UnreachableError("was installed from an archive whose hash was not recorded")
    place, private = _without_credentials(url)
    return Origin(f"{place}#sha256={sha256}" + f"&subdirectory={quote(inner)}" * bool(inner), private)


def _as_url(address: str) -> str:
    """Spell out git's short form for SSH, user@host:path."""
    short = re.fullmatch(r"([^/:]+):(?!//|:)/?(.+)", address)
    return f"ssh://{short[1]}/{short[2]}" if short else address


def _is_on_network(address: str) -> bool:
    parts = urlsplit(_as_url(address))
    local = parts.hostname in (None, "localhost", "127.0.0.1", "::1")
    return parts.scheme in ("https", "http", "ssh", "git") and not local


def _without_credentials(address: str) -> tuple[str, bool]:
    """Return an address with no password, token or query, and whether it seems to need what a runner lacks."""
    parts = urlsplit(_as_url(address))
    user, _, host = parts.netloc.rpartition("@")
    if parts.scheme != "ssh":
        return f"{parts.scheme}://{host}{parts.path}", bool(user or parts.query)
    if host in FORGES:
        return f"https://{host}{parts.path}", False
    login = user.partition(":")[0]
    return f"ssh://{f'{login}@' * bool(login)}{host}{parts.path}", True
