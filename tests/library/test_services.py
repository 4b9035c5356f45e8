from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from reader.library.media import Media


def test_threads_that_ask_for_a_service_at_once_all_get_the_same(library, monkeypatch):
    both_are_making_it, make = Barrier(2), Media.__init__
    monkeypatch.setattr(Media, "__init__", lambda self, context: (both_are_making_it.wait(60), make(self, context))[1])
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: library.media, range(2))
    assert first is second is library.media
