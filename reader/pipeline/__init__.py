"""The steps that take a fetched item to a listed article: ingest, features, filters, rules and stories.

Each step reads a snapshot and then commits briefly, so that marking an article never waits for one.
"""
