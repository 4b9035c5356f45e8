"""Accounts on servers that speak the Google Reader API, such as Miniflux and FreshRSS."""
