"""A throwaway project under git, for comparing its revisions."""

import hashlib
import json
import subprocess

DECLARATION = '[implementations.mine]\nmethod = "toy"\ntarget = "kernel.py:f"\n'
# So wide that no machine is too noisy for it. Tests plant slowdowns of ten times and more.
QUICK = ("--threshold", "200", "--budget", "3")


class Repository:
    def __init__(self, project):
        self.project, self.folder = project, project.folder
        self.write, self.kernel = project.write, project.kernel
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, folder=None):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "protocol.file.allow=always"]
        done = subprocess.run(["git", *settings, *arguments], cwd=folder or self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "A change")
        return self.git("rev-parse", "HEAD")

    def declare(self, terms=""):
        self.write("molgauge.toml", DECLARATION + terms)

    def compare(self, *arguments):
        """Return the finished process, with the record, and the status of each change by its name."""
        saved = self.folder / ".molgauge" / "comparison.json"
        done = self.project.run("compare", *arguments or ["HEAD"], *QUICK, "--json", saved)
        assert "Traceback" not in done.stderr, done.stderr
        done.record = json.loads(saved.read_text()) if saved.exists() else {"implementations": []}
        saved.unlink(missing_ok=True)
        done.entries = {
            each["name"]: each for key in ("implementations", "studies") for each in done.record.get(key, ())
        }
        done.changes = {c["name"]: c["status"] for entry in done.entries.values() for c in entry["changes"]}
        print(done.stdout, done.stderr)
        return done

    def state(self):
        """Return the content and the time of every file, those of git included."""
        files = [file for file in self.folder.rglob("*") if file.is_file() and ".molgauge" not in file.parts]
        return {file: (hashlib.sha256(file.read_bytes()).digest(), file.stat().st_mtime_ns) for file in files}
