"""Where an answer runs. Each runner is a function from jobs to outcomes."""
