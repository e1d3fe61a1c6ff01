"""The estimator: all that real data need, built on the formulas and the optimisers.

`estimator` is the front door, `problem` checks what comes in, and `solve` chooses the route.
Ordinary data take the one in `fast` (chapter 12). It gets its start from `sampling` or
`discriminant`, its steps from `guide` and `curvature`, and its sums from `objective` and `design`.
What that cannot vouch for goes through `columns`, `separation` and `careful`.
"""
