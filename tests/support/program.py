"""Winnow as another process."""

import subprocess
import sys


def command(directory, *arguments):
    return [sys.executable, "-m", "ui", "--data-dir", str(directory), *map(str, arguments)]


def run(directory, *arguments, **options):
    return subprocess.run(command(directory, *arguments), capture_output=True, encoding="utf-8", timeout=120, **options)
