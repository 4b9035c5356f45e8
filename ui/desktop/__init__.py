"""Fitting into the desktop: one instance, tray, notifications, launcher, system libraries."""
