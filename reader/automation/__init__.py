"""Pure decisions about articles. Time and stored data are passed in."""
