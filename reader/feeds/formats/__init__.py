"""Reading feed documents. Only parser workers and the search for a feed import these."""
