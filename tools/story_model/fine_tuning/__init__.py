"""Fits Same story's cross-encoder: a pretrained MiniLM, fine-tuned on what the two fitted steps leave in doubt."""
