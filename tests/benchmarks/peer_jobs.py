"""Runs in the peers' environment. Prints one JSON value."""

import json
import re
import sys
import time
from collections import Counter
from importlib.metadata import version
from pathlib import Path

# The quickest setting tried that misses under 1% of what the Moderate rule hides.
PERMUTATIONS, BANDS = 128, 32


def versions(*packages):
    return ", ".join(f"{package} {version(package)}" for package in packages)


def rensa(tokens):
    from rensa import RMinHash, RMinHashLSH

    return RMinHash.from_token_sets(tokens, PERMUTATIONS, 1), RMinHashLSH(0.5, PERMUTATIONS, BANDS)


def datasketch(tokens):
    from datasketch import MinHash, MinHashLSH

    hashes = MinHash.bulk([[token.encode() for token in title] for title in tokens], num_perm=PERMUTATIONS)
    return hashes, MinHashLSH(num_perm=PERMUTATIONS, params=(BANDS, PERMUTATIONS // BANDS))


def match(library, articles, period):
    """The same job as Winnow's: split words, propose, confirm by the Moderate rule, and keep the oldest."""
    titles, times = json.loads(Path(articles).read_text())
    prepare = {"rensa": rensa, "datasketch": datasketch}[library]
    prepare([["load", "it"]])
    start = time.perf_counter()
    split = re.compile(r"[^\W_]+").findall
    tokens = [split(title.casefold()) for title in titles]
    hashes, index = prepare(tokens)

    def is_copy(row, other):
        short, long = sorted((len(tokens[row]), len(tokens[other])))
        if (long - short) * 100 > 30 * long or (short <= 5 and short != long):
            return False
        if len(set(tokens[row]).difference(tokens[other])) * 100 > len(tokens[row]) * 100 - 80 * short:
            return False
        return (Counter(tokens[row]) & Counter(tokens[other])).total() * 100 >= 80 * short

    hidden, period = [], int(period)
    for row, minhash in enumerate(hashes):
        if not tokens[row]:
            continue
        if any(times[row] - times[other] <= period and is_copy(row, other) for other in sorted(index.query(minhash))):
            hidden.append(row)
        else:
            index.insert(row, minhash)
    return time.perf_counter() - start, hidden


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
