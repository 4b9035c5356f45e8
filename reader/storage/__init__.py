"""The only place that knows peewee and SQL. Each module holds the queries of one subject."""
