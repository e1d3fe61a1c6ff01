"""From the book's sources to its notebooks and keys, and the proof that they mark fairly."""
