"""The outside world: fetching, parsing and recognising what publishers send."""
