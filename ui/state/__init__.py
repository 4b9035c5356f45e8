"""What the views share, and the background work that keeps it current."""
