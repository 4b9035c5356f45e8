"""Reading feed documents."""
