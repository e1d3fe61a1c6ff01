"""From a failed answer to advice."""
