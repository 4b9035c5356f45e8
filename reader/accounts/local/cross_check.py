"""Deciding the polls that cannot be judged alone, by the other polls of the same refresh.

- A server that was not reached has failed only if others were. Otherwise the computer is offline.
- A redirect to a feed with other articles is suspect, above all if other feeds lead there too: a misconfigured site or
  network can send every address to one feed.
- Of feeds that have come to share one address, only one gives its articles.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit

from reader.accounts.local import schedule
from reader.accounts.local.poll import Attempt
from reader.codes import feeds as codes
from reader.content.formats.memo import Memo
from reader.model.fetching import Polled
from reader.model.subscriptions import DAY, Feed
from reader.web.addresses import absolute, address_key, host_of

DOUBT_SECONDS = DAY  # a suspect redirect is believed once it has lasted this long
HOSTS_OF_A_PORTAL = 3  # if so many answer and none as a feed's server does, a login page stands in for them all


class CrossCheck:
    """Turns the attempts of one refresh into outcomes. Not safe to share between threads."""

    def __init__(self, followed: Iterable[Feed]) -> None:
        self._owners = {address_key(feed.url): feed for feed in followed if not feed.paused and absolute(feed.url)}
        self._arrivals: Counter[str] = Counter()  # of redirected feeds, by the key of their last address
        self._reached: set[bool] = set()  # True once a local server has answered, False one on the internet
        self._unanswered: list[Attempt] = []
        self._redirected: list[Attempt] = []

    def add(self, attempt: Attempt) -> list[Polled]:
        """The outcomes that can be decided now."""
        decided = []
        if attempt.answered and attempt.is_local not in self._reached:
            self._reached.add(attempt.is_local)
            decided = [each.polled for each in self._unanswered if each.is_local == attempt.is_local]
            self._unanswered = [each for each in self._unanswered if each.is_local != attempt.is_local]
        if attempt.answered is False and attempt.is_local not in self._reached:
            self._unanswered.append(attempt)
        elif not attempt.redirect:
            decided.append(attempt.polled)
        else:
            self._arrivals[address_key(attempt.redirect)] += 1
            if self._duplicated_feed(attempt) or _is_same_feed(attempt):
                decided.append(self._follow(attempt))
            else:
                self._redirected.append(attempt)
        return decided

    def finish(self) -> list[Polled]:
        """Decide the attempts that were kept, on what is known by now."""
        hosts = {host_of(attempt.feed.url) for attempt in self._unanswered}
        decided = [
            replace(attempt.polled, state=schedule.while_offline(attempt.before, attempt.time))
            if not attempt.before.failures and (attempt.polled.state.unreachable or len(hosts) >= HOSTS_OF_A_PORTAL)
            else attempt.polled
            for attempt in self._unanswered
        ]
        for attempt in sorted(self._redirected, key=lambda attempt: attempt.feed.id):
            decided.append(self._follow(attempt) if self._is_credible(attempt) else _doubted(attempt))
        self._unanswered, self._redirected = [], []
        return decided

    def _duplicated_feed(self, attempt: Attempt) -> Feed | None:
        """The other feed that already gives the articles at the end of a redirect."""
        owners = (self._owners.get(address_key(url)) for url in (attempt.polled.moved_to, attempt.redirect) if url)
        return next((owner for owner in owners if owner and owner.id != attempt.feed.id), None)

    def _follow(self, attempt: Attempt) -> Polled:
        polled = attempt.polled
        if other := self._duplicated_feed(attempt):
            state = schedule.after_answer(attempt.before, attempt.time)
            polled = Polled(attempt.feed.id, state, notice=codes.MOVED_TO_FOLLOWED(address=other.url))
        elif polled.moved_to:
            self._owners[address_key(polled.moved_to)] = replace(attempt.feed, url=polled.moved_to)
        return replace(polled, state=replace(polled.state, redirect=attempt.redirect, doubted_since=0))

    def _is_credible(self, attempt: Attempt) -> bool:
        feed, parsed = attempt.feed, attempt.polled.parsed
        if attempt.time - _doubted_since(attempt) >= DOUBT_SECONDS or not parsed:
            return True
        others = self._arrivals[address_key(attempt.redirect)] - 1
        if not feed.last_success:  # nothing to compare it with; a list may well name one feed in two ways
            return others <= 1 or parsed.title == feed.custom_title
        return not others and (parsed.title == feed.own_title or parsed.site_url == feed.site_url != "")


def _is_same_feed(attempt: Attempt) -> bool:
    """Whether a redirect is one that was believed before, respells the address, or keeps some of the articles."""
    before, parsed = attempt.before, attempt.polled.parsed
    if not parsed or (before.redirect == attempt.redirect and not before.doubted_since):
        return True
    if _place(attempt.feed.url) == _place(attempt.redirect):
        return True
    known = Memo.from_bytes(before.memo).fingerprints.values()
    links, titles = {hashes.link for hashes in known} - {0}, {hashes.title for hashes in known} - {0}
    return any(entry.fingerprint.link in links or entry.fingerprint.title in titles for entry in parsed.entries)


def _place(url: str) -> tuple[str, str, str]:
    parts = urlsplit(url)
    return host_of(url).removeprefix("www."), parts.path.rstrip("/"), parts.query


def _doubted_since(attempt: Attempt) -> int:
    # A target may differ each time by a signature in its query.
    is_same = attempt.before.redirect.partition("?")[0] == attempt.redirect.partition("?")[0]
    return min(attempt.before.doubted_since or attempt.time, attempt.time) if is_same else attempt.time


def _doubted(attempt: Attempt) -> Polled:
    state = schedule.after_answer(attempt.before, attempt.time)
    state = replace(state, redirect=attempt.redirect, doubted_since=_doubted_since(attempt))
    return Polled(attempt.feed.id, state, error=codes.LEADS_ELSEWHERE(address=attempt.redirect.partition("?")[0]))
