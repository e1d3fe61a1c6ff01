"""The book's formulas as pure functions.

X holds one example a row and has a leading column of ones, so w[0] is the intercept.
"""
