"""Running other people's code: confined, and on every core."""
