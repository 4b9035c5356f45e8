"""Measures Winnow, and its peers in the same run: python -m tests.benchmarks [PART ...] [--stream FILE]"""

import argparse
import compileall
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from reader.program import collect_garbage_rarely
from tests.benchmarks.corpus import Corpus
from tests.benchmarks.peers import Peers

# A part is a module here with a function run(corpus, work, peers).
PARTS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "\ndef run(" in path.read_text("utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--stream", type=Path, help="take titles and text from this stream file, not generated ones")
    parser.add_argument("--month", default="2023-10", help="the stream's month to use")
    parser.add_argument("--work", type=Path, help="keep the peers' environment and the large libraries here")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    collect_garbage_rarely()
    for package in ("reader", "ui", "tests"):  # as pip would have
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        corpus = Corpus(options.stream and options.stream.absolute(), options.month)
        peers = None if options.no_peers else Peers(work / "peers")
        for name in options.parts or PARTS:
            print(f"\n{name.upper()}", flush=True)
            import_module(f"tests.benchmarks.{name}").run(corpus, work, peers)


main()
