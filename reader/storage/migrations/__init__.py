"""The steps that make each library format from the one before; see `reader.storage.schema.migrations`."""
