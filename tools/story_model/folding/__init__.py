"""Fits and measures the model that folds articles into stories."""
