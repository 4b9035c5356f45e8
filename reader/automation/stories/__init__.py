"""Decides which articles are about the same event.

`terms` reduces an article to its words, `neighbours` finds the articles worth comparing, and `folding` joins stories
whose `profiles` the fitted `model` takes for one event.
"""
