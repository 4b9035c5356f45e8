"""Frozen values that every layer shares. Times are whole seconds since 1970, in UTC."""
