"""How Winnow looks: colours, icons and the small widgets that every window uses."""
