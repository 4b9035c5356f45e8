"""Fits Same story's attention network, from what a fine-tuned cross-encoder makes of many unlabelled pairs."""
