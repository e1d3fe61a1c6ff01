"""Does an answer pass? Keys, values, readings and scores, with no processes, signals or files."""
