"""How long the article pane keeps the window busy. Needs a display; Xvfb will do."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication

from reader.library import Library
from tests.support.library import Newsstand
from tests.support.server import Server, item
from ui.article_view.pane import ArticlePane
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.style.theme import apply_theme

PARAGRAPH = "<p>" + "The ferry crosses the estuary twice a day, whatever the weather may be. " * 6 + "</p>"
QUIET_SECONDS = 0.2


def articles(server):
    Image.effect_mandelbrot((1600, 900), (-2, -1, 1, 1), 30).convert("RGB").save(photo := io.BytesIO(), "webp")
    pictures = [f'<p><img src="{server.put(f"/{n}.webp", photo.getvalue())}"></p>{PARAGRAPH}' for n in range(100)]
    formulas = [rf"<p>The sum \(\sum_{{i=1}}^{{{n}}} \frac{{x_i^2}}{{{n}}}\) stays small.</p>" for n in range(1000)]
    return {
        "10 paragraphs": PARAGRAPH * 10,
        "10 pictures": "".join(pictures[:10]),
        "100 pictures": "".join(pictures),
        "100 formulas": "".join(formulas[:100]),
        "1,000 formulas": "".join(formulas),
        "2,000 table cells": "<table>" + ("<tr>" + "<td>some words</td>" * 10 + "</tr>") * 200 + "</table>",
        "250,000 characters": PARAGRAPH * 570,
    }


def measure(name, state, start):
    """The GUI thread's processor time in its longest step, and the time until nothing is left to do."""
    began = last_busy = time.monotonic()
    step, longest = start, 0.0
    while time.monotonic() - last_busy < QUIET_SECONDS:
        before = time.thread_time()
        step()
        longest, step = max(longest, time.thread_time() - before), QApplication.processEvents
        last_busy = time.monotonic() if state.tasks.expected else last_busy
        time.sleep(0.002)
    print(f"{name:28} longest step {1000 * longest:4.0f} ms, complete in {last_busy - began:5.2f} s")


def run(corpus, work, peers):
    QApplication.instance() or QApplication([])
    apply_theme("light")
    with tempfile.TemporaryDirectory() as folder, Server() as server, Library(Path(folder)) as library:
        stand, texts = Newsstand(library, server), articles(server)
        stand.publish("long", *(item(title, guid=title, text=text) for title, text in texts.items()))
        updates = stand.publish("story", *(item(f"Update {n} on the ferry", guid=str(n)) for n in range(2200)))
        stand.refresh()
        state = AppState(library, Preferences(library.directory))
        pane = ArticlePane(state)
        pane.resize(640, 780)
        pane.show()
        for title in ["Update 0 on the ferry", *texts]:  # the first loads the fonts
            article_id = stand.id_of(title)
            measure(title if title in texts else "first article", state, lambda id=article_id: pane.show_article(id))
        ids = [article.id for article in stand.articles(updates)]
        pane.show_article(ids[0])
        for size in (200, 2000):
            library.stories.merge(ids[:size])
            story = library.stories.of_article(ids[0])
            pane.reader.timeline.show_story(None)
            name = f"story of {len(story.articles):,} articles"
            measure(name, state, lambda story=story: pane.reader.timeline.show_story(story))
        state.close()
