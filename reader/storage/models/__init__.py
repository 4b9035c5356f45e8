"""The library's tables as peewee models, a module for each subject.

A model names a table's columns and their types. The steps in `migrations/` create the tables, with their foreign keys
and indexes, and a test holds the two together.
"""
