"""The programs that Winnow is measured against. The Python ones live in an environment of their own."""

import json
import os
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from tests.benchmarks.measuring import process_seconds

PACKAGES = ["reader", "sgmllib3k", "rensa", "datasketch"]
THREADS = 8


class Peers:
    def __init__(self, environment):
        self._environment = environment

    @cached_property
    def _python(self):
        python = str(self._environment / ("Scripts" if sys.platform == "win32" else "bin") / "python")
        if not self._environment.exists():
            subprocess.run([sys.executable, "-m", "venv", self._environment], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        return python

    def _command(self, *arguments):
        return [self._python, "-I", Path(__file__).with_name("peer_jobs.py"), *arguments]

    def job(self, *arguments):
        return json.loads(subprocess.check_output(self._command(*arguments)))

    def versions(self):
        newsboat = (
            shutil.which("newsboat") and subprocess.check_output(["newsboat", "-v"], text=True).partition(" - ")[0]
        )
        return f"{self.job('versions', *PACKAGES)}, {newsboat or 'newsboat is not installed and is left out'}"

    def readers(self, folder, urls):
        """For each feed reader, a call that refreshes these feeds and returns its seconds."""
        (folder / "urls").write_text("\n".join(urls) + "\n")
        self.job("subscribe", folder / "reader.db", folder / "urls")
        refreshes = {"reader": lambda: process_seconds(self._command("update", folder / "reader.db", str(THREADS)))}
        if not shutil.which("newsboat"):
            return refreshes
        (folder / "config").write_text(f"reload-threads {THREADS}\n")
        newsboat = [
            "newsboat",
            "-u",
            folder / "urls",
            "-c",
            folder / "newsboat.db",
            "-C",
            folder / "config",
            "-x",
            "reload",
        ]
        return {
            "newsboat": lambda: process_seconds(newsboat, env={"HOME": str(folder), "PATH": os.environ["PATH"]})
        } | refreshes
