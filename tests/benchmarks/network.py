"""A routine refresh over TLS, with distant, stalling and half-dead hosts, beside other feed readers. Linux only.

It runs in network and mount namespaces of its own, where the hosts have names and port 443 is free.
"""

import os
import pickle
import ssl
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from operator import attrgetter
from pathlib import Path

import trustme

from tests.benchmarks.feed_readers import Winnow, peer_readers
from tests.benchmarks.publishers import HOSTS, ITEMS, address_of, name_of, publishing
from tests.benchmarks.refresh import FEEDS, NEAR_IDENTICAL, RUNS, compare, median
from tests.feeds.servers import dead_address

ROUND_TRIP = 0.1
NEW_ITEMS = 2
STALLING = range(5, HOSTS, HOSTS // 4 + 1)
DEAD_FIRST = range(3, HOSTS, HOSTS // 10)


def run(corpus, work, peers):
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    command = ["unshare", "--net", "--mount", *as_user, sys.executable, "-m", __name__]
    subprocess.run(command, input=pickle.dumps((corpus, work, bool(peers))), check=True, cwd=Path(__file__).parents[2])


def name_the_hosts(scratch):
    """Every reader prefers an IPv6 address, so that is the dead one."""
    names = [f"::1 {name_of(host)}" for host in DEAD_FIRST] + [f"{address_of(h)} {name_of(h)}" for h in range(HOSTS)]
    files = {"hosts": "\n".join(["127.0.0.1 localhost", *names, ""]), "host.conf": "multi on\n"}
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name, text in files.items():
        (scratch / name).write_text(text)
        subprocess.run(["mount", "--bind", scratch / name, f"/etc/{name}"], check=True)


def certify_the_hosts(scratch):
    """Returns the servers' TLS context. The readers trust this authority alone."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(*map(name_of, range(HOSTS))).configure_cert(context)
    authority.cert_pem.write_to_path(scratch / "authority.pem")
    os.environ["SSL_CERT_FILE"] = os.environ["CURL_CA_BUNDLE"] = str(scratch / "authority.pem")
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    return context


def measure(corpus, scratch, with_peers):
    def routine(reader, threads=None):
        reader.threads = threads
        publishers.publish(NEW_ITEMS)
        return reader.refresh(publishers, NEW_ITEMS * FEEDS * 95 // 100, until=NEW_ITEMS * answering)

    def filled(reader):
        publishers.latency, publishers.stalled = 0, ()
        reader.refresh(publishers, FEEDS * ITEMS)
        publishers.latency, publishers.stalled = ROUND_TRIP, STALLING
        return reader

    name_the_hosts(scratch)
    answering = sum(feed % HOSTS not in STALLING for feed in range(FEEDS))
    with (
        dead_address("::1", 443),
        publishing(corpus, FEEDS, certify_the_hosts(scratch)) as publishers,
        peer_readers() if with_peers else nullcontext({}) as others,
    ):
        publishers.publish(ITEMS)
        timings, theirs = [], {}
        for number, filter in enumerate((None, NEAR_IDENTICAL)):
            winnow = filled(Winnow(scratch / f"winnow-{number}", publishers, filter))
            timings.append(median(routine(winnow) for _ in range(RUNS)))
        for name, (counts, make) in others.items():
            reader = filled(make(scratch / name, publishers, counts[-2]))
            theirs[name] = {threads: routine(reader, threads) for threads in counts if threads >= 32}
    (ours, filtered), readable = timings, attrgetter("readable")
    compare(f"{NEW_ITEMS} new items in each of {FEEDS} feeds, until 95% can be read", ours.readable, theirs, readable)
    compare("  from the first connection", ours.readable - ours.start_up, theirs, lambda t: t.readable - t.start_up)
    compare("With a duplicate filter, which waits 5 s for stalled hosts", filtered.readable, theirs, readable)


if __name__ == "__main__":
    corpus, work, with_peers = pickle.load(sys.stdin.buffer)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        measure(corpus, Path(scratch), with_peers)
