"""The estimator: all that real data need, built on the formulas and the optimisers.

`estimator` is the front door and `solve` chooses the route. Ordinary data take the one in
`fast` (chapter 12), which stands on `design`, `objective`, `sampling` and `curvature`.
What that cannot vouch for goes through `columns`, `separation` and `careful`.
"""
