"""Judging a classifier (chapter 11): `scores` measures it, `splits` keeps the measurement fair."""
