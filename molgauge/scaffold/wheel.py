"""Packs the running copy of molgauge as a wheel, for a project to carry when no address gives the same code."""

import base64
import csv
import hashlib
import io
import os
import zipfile
from importlib import metadata
from pathlib import Path

LICENCE = "LICENSE"
ABOUT = "Wheel-Version: 1.0\nGenerator: molgauge\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# Only these, and nothing hidden, so that what is stray in a checkout is not published.
SUFFIXES = (".py", ".typed", ".npz", ".md", ".tsv", ".jinja", ".css")


def package_files(package: Path) -> dict[str, bytes]:
    """Return a package's files by their names in a wheel. In a checkout, two of its folders are links."""
    files = (Path(folder, name) for folder, _, names in os.walk(package, followlinks=True) for name in names)
    return {
        file.relative_to(package.parent).as_posix(): file.read_bytes()
        for file in sorted(files)
        if file.suffix in SUFFIXES and not any(part.startswith(".") for part in file.relative_to(package).parts)
    }


def packed(package: Path, distribution: metadata.Distribution) -> tuple[str, bytes]:
    """Return a wheel's file name and its bytes, which are the same for the same code."""
    stem, read = f"molgauge-{distribution.version}", distribution.read_text
    beside = package.parent / LICENCE
    about = {
        "METADATA": read("METADATA") or read("PKG-INFO"),
        "WHEEL": ABOUT,
        "entry_points.txt": read("entry_points.txt"),
        f"licenses/{LICENCE}": read(f"licenses/{LICENCE}") or (beside.read_text("utf-8") if beside.is_file() else ""),
    }
    files = package_files(package) | {f"{stem}.dist-info/{name}": text.encode() for name, text in about.items() if text}
    listing, record = io.StringIO(), f"{stem}.dist-info/RECORD"
    csv.writer(listing).writerows([*((name, _hash(data), len(data)) for name, data in files.items()), (record, "", "")])
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in (files | {record: listing.getvalue().encode()}).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def _hash(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
