"""Optimisers, which know no model. Each yields its iterates; `run` decides when to stop."""
