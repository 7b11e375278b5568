import subprocess

from molgauge.engine import records
from molgauge.report.pages.provenance import provenance
from tests.report import samples


def test_commits_and_uncommitted_changes(project, monkeypatch):
    project.write("package/__init__.py", "")
    for command in "init -q", "add package", "-c user.name=test -c user.email=test@localhost commit -q -m first":
        subprocess.run(["git", *command.split()], check=True)
    project.write("installed/__init__.py", "")
    monkeypatch.setattr(records, "PACKAGE", project.folder / "installed")
    clean = records.provenance([])
    assert (len(clean["commit"]), clean["dirty"], clean["molgauge_checkout"]) == (40, False, None)

    project.write("package/__init__.py", "edited = True")
    monkeypatch.setattr(records, "PACKAGE", project.folder / "package")
    monkeypatch.setattr(samples, "PROVENANCE", records.provenance([]))
    facts = dict(provenance(samples.study())[0].pairs)
    expected = f"{clean['commit']}, with uncommitted changes"
    assert (facts["Commit of the working folder"], facts["Commit of molgauge"]) == (expected, expected)
