"""The program's entry point. It prepares the process before it loads anything large."""

import gc
import os
from collections.abc import Sequence

from reader.program import collect_garbage_rarely, is_frozen


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only cost start-up time
    if is_frozen():  # its workers start here too
        from reader.workers import serve_if_worker

        serve_if_worker()
    collect_garbage_rarely()
    gc.disable()
    from ui.cli.dispatch import dispatch

    gc.freeze()  # modules live to the end, and collecting them then would take a tenth of a short command's time
    gc.enable()
    return dispatch(arguments)
