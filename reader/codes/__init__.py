"""The sentences that a library stores, each under a code, in one module for each subject.

These modules import only `reader.messages`, so that showing a stored sentence loads nothing heavy.
"""
