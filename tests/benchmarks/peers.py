"""The Python libraries that matching is measured against, in an environment of their own."""

import json
import subprocess
import sys
from functools import cached_property
from pathlib import Path

PACKAGES = ["rensa", "datasketch"]
JOBS = Path(__file__).with_name("peer_jobs.py")


class Peers:
    def __init__(self, environment):
        self._environment = environment

    @cached_property
    def _python(self):
        python = str(self._environment / ("Scripts" if sys.platform == "win32" else "bin") / "python")
        if not self._environment.exists():
            subprocess.run([sys.executable, "-m", "venv", self._environment], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        print(" ", subprocess.check_output([python, "-I", JOBS, "versions", *PACKAGES], text=True).strip('"\n'))
        return python

    def _command(self, *arguments):
        return [self._python, "-I", JOBS, *arguments]

    def job(self, *arguments):
        return json.loads(subprocess.check_output(self._command(*arguments)))
