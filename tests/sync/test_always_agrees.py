"""Random actions on both sides, with dropped connections and kills, end in agreement, with no user's mark lost."""

import os
import random
import subprocess
from itertools import count

import pytest

from tests.support import program
from tests.support.phones import post

SEEDS = range(int(os.environ.get("WINNOW_SYNC_SEEDS", 2)))
STEPS = 60
READ, STARRED = 0, 1


class Game:
    """Knows what the user last wished for each mark.

    Once the laptop has touched a mark, the phone leaves it alone until a sync has succeeded, unless to agree. The
    laptop's wish would win, but only if it has not been sent yet, which a dropped connection leaves open.
    """

    def __init__(self, seed, phone, laptop, relay):
        self.random = random.Random(seed)
        self.phone, self.laptop, self.relay = phone, laptop, relay
        self.wished = {}  # by name and mark
        self.unsettled = set()
        self.filter_id = None
        self.numbers = count()

    def publish(self):
        number = next(self.numbers)
        story = f"Story {self.random.randrange(8)}"
        self.phone.publish(self.random.choice(["paper", "blog"]), post(f"n{number}", story, self.random.randrange(99)))
        self.wished |= {(f"n{number}", READ): False, (f"n{number}", STARRED): False}

    def mark_on_laptop(self):
        if state := self.laptop.state():
            name, mark = self.random.choice(sorted(state)), self.random.choice([READ, STARRED])
            self._mark(self.laptop, name, mark, not state[name][mark])
            self.unsettled.add((name, mark))

    def mark_on_phone(self):
        state = self.phone.state()
        name, mark = self.random.choice(sorted(state)), self.random.choice([READ, STARRED])
        value = not state[name][mark]
        if mark == READ and self.may_be_filters_mark(name):
            return
        if (name, mark) not in self.unsettled or value == self.wished[name, mark]:
            self._mark(self.phone, name, mark, value)

    def may_be_filters_mark(self, name):
        """Reading on the phone what a filter is marking read in the same moment cannot be told from the echo."""
        return name in self.laptop.hidden() or (name, "hidden") in self.unsettled

    def _mark(self, side, name, mark, value):
        side.set_read(name, read=value) if mark == READ else side.set_starred(name, value)
        self.wished[name, mark] = value

    def toggle_filter(self):
        self._note_hidden()
        if self.filter_id:
            self.laptop.library.removal.remove(filters=[self.filter_id])
        self.filter_id = None if self.filter_id else self.laptop.add_filter()

    def _note_hidden(self):
        self.unsettled |= {(name, "hidden") for name in self.laptop.hidden()}

    def sync(self):
        self.laptop.sync()
        self.unsettled.clear()

    def interrupted(self):
        self._stop_at_a_request(lambda: None)
        self.random.choice([self.laptop.try_sync, self.laptop.send])()
        self.relay.mend()

    def killed(self):
        with subprocess.Popen(
            program.command(self.laptop.library.directory, "refresh"), stdout=subprocess.DEVNULL
        ) as run:
            self._stop_at_a_request(run.kill)
        self.relay.mend()

    def _stop_at_a_request(self, stop):
        """One of the next requests gets no answer, whether or not it reaches the server."""
        self._note_hidden()
        numbers, fatal, reaches_server = count(), self.random.randrange(10), self.random.random() < 0.6
        self.relay.on(lambda _: next(numbers) == fatal, lambda call: (reaches_server and call.forward(), stop()))

    def wishes(self):
        return {name: (self.wished[name, READ], self.wished[name, STARRED]) for name, _ in self.wished}


@pytest.mark.parametrize("seed", SEEDS)
def test_both_sides_end_with_what_the_user_wished(phone, laptop, relay, seed):
    game = Game(f"{seed} {phone.kind}", phone, laptop, relay)
    for _ in range(4):
        game.publish()
    game.sync()
    weights = {
        game.publish: 4,
        game.mark_on_laptop: 9,
        game.mark_on_phone: 8,
        game.toggle_filter: 2,
        game.interrupted: 7,
        game.killed: 1,
        game.sync: 2,
    }
    for action in game.random.choices(list(weights), list(weights.values()), k=STEPS):
        action()
    game.sync()
    hidden, on_phone = laptop.hidden(), phone.state()
    assert laptop.state() == {name: marks for name, marks in game.wishes().items() if name not in hidden}
    assert laptop.state() == {name: marks for name, marks in on_phone.items() if name not in hidden}
    if game.filter_id:
        game.toggle_filter()
    game.sync()
    assert laptop.state() == phone.state() == game.wishes()
    assert (laptop.queued(), len(laptop.listed())) == (0, len(game.wishes()))
