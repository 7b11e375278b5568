import doctest
import re
from pathlib import Path

import pytest

from molgauge import catalog
from molgauge.report.listing import method_markdown

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = [path for folder in ("molgauge", "reference", "implementations") for path in (ROOT / folder).rglob("*.py")]


@pytest.mark.parametrize("method", catalog.methods(), ids=lambda method: method.name)
def test_method_page_is_current(method):
    page = (ROOT / "docs" / "methods" / f"{method.name}.md").read_text(encoding="utf-8")
    assert page == method_markdown(method) + "\n", "run scripts/write_method_pages.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("path", sorted(p for p in SOURCES if b">>> " in p.read_bytes()), ids=lambda path: path.stem)
def test_examples_in_docstrings(path):
    parts = [part for part in path.relative_to(ROOT).with_suffix("").parts if part not in ("molgauge", "__init__")]
    if parts[-2:] == ["qsar", "descriptors"]:
        pytest.importorskip("rdkit")  # which it imports only when called
    failed, attempted = doctest.testmod(pytest.importorskip(".".join(["molgauge", *parts])))
    assert (failed, attempted > 0) == (0, True)
