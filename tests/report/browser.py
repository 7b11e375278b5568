"""Headless Chromium, driven by its DevTools protocol over a pipe, so that it needs no driver and opens no port."""

import itertools
import json
import os
import select
import shutil
import subprocess

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars --remote-debugging-pipe"
)
PATIENCE = 90  # seconds


class Browser:
    def __init__(self, profile):
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where Chromium's sandbox cannot start
        command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * as_root]
        # Chromium listens on descriptor 3, and answers on 4.
        redirected = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command]
        self.process = subprocess.Popen(redirected, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.numbers, self.unread, self.events, self.session = itertools.count(1), b"", [], {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        self.call("Page.enable")
        self.call("Network.enable")

    def close(self):
        with self.process:  # closing its pipe ends it
            pass

    def call(self, method, **params):
        number = next(self.numbers)
        message = {"id": number, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self._next()).get("id") != number:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, file, width, media="screen"):
        """Load a page, and return every address that it asked for."""
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media=media)
        self.events.clear()
        self.call("Page.navigate", url=file.as_uri())
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.events.append(self._next())
        requests = [event for event in self.events if event.get("method") == "Network.requestWillBeSent"]
        return [event["params"]["request"]["url"] for event in requests]

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]

    def _next(self):
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE)
            if not ready or not (more := self.process.stdout.read(1 << 20)):
                self.process.kill()
                raise RuntimeError("Chromium stopped answering")
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)
