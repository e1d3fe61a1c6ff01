"""The kinds of slip that an edit can undo: a name to count it by, and what to say.

Each sentence points at a place and asks. None gives the mended line.
"""

# Where several kinds of edit mend one place, the first in this table tells the plainest story.
SLIPS = {
    "caret": ("^ for a power", "In Python `^` is not a power. Which operator is?"),
    "times": ("a missing *", "Python reads this as a call. A product needs its `*` written out."),
    "call": ("a function that is not called", "This names a function, but never calls it."),
    "return": ("no return", "This is worked out, but it is never handed back."),
    "yield": (
        "return for yield",
        "`return` ends the function. How does a generator hand over a value?",
    ),
    "discarded": ("a result thrown away", "This makes a new value, and nothing keeps it."),
    "whole": (
        "an array as a condition",
        "This gives an answer for each entry. Do you mean that every entry meets it, or that some "
        "does?",
    ),
    "depth": (
        "return or yield at the wrong depth",
        "This line is indented to the wrong depth. How many times should it be reached, and when?",
    ),
    "twice": (
        "a function applied twice",
        "What goes in here has been through this function already.",
    ),
    "epsilon": (
        "a needless ε",
        "The tiny number that keeps this away from 0 changes the result. Can you do without it?",
    ),
    "transformed": (
        "a value that is already transformed",
        "This has been through a function already. Is it the value from before that which is "
        "needed?",
    ),
    "tolerance": (
        "a tiny number taken for 0",
        "`isclose` takes any tiny number for 0. Is a tiny one the same as none here?",
    ),
    "denominator": (
        "brackets",
        "Python divides by the 1 alone here. How much belongs below the line?",
    ),
    "sort": (
        "sorted the wrong way",
        "The order is the wrong way round here. Sorting puts the smallest first.",
    ),
    "unsorted": (
        "values that are not sorted",
        "These come in any order. Does the order matter to you?",
    ),
    "unnormalised": ("weights for probabilities", "These are weights. Do they add up to 1 yet?"),
    "count": (
        "off by one",
        "A count or an index is off by one. List the values that it takes in a small case.",
    ),
    "entry": ("the wrong entry", "This picks the wrong entry. In what order do they come?"),
    "precision": (
        "stopping too soon",
        "This stops the loop before the result is as accurate as the exercise asks.",
    ),
    "join": (
        "+ to join arrays",
        "With an array on either side, `+` adds to every entry. It does not join.",
    ),
    "mask": ("len of a mask", "`len` counts every entry of a mask, the False ones too."),
    "labels": (
        "labels as an index",
        "An array of 0s and 1s is read as row numbers here, and not as a mask.",
    ),
    "range": (
        "a loop over the wrong values",
        "This does not run over all the values that it should.",
    ),
    "axis": (
        "the wrong axis",
        "This runs along the wrong axis, or leaves the wrong shape. Print its shape, and look at "
        "`axis` and `keepdims`.",
    ),
    "transpose": (
        "a transpose, missing or extra",
        "Rows and columns are the wrong way round here. Write each shape under its factor.",
    ),
    "sign": ("a wrong sign", "One sign is wrong here. Which way should this part push the result?"),
    "average": ("a sum for a mean, or the reverse", "Should this be a total, or an average?"),
    "brackets": (
        "brackets",
        "The parts are right, but they are grouped wrongly. In what order does Python work this "
        "out?",
    ),
    "swapped": (
        "two lines with their values exchanged",
        "This line and the next have each other's values.",
    ),
    "break": (
        "break for continue",
        "This gives up on the whole loop. Do the later turns still matter?",
    ),
    "pair": (
        "a pair in the wrong order",
        "Two things here are in the wrong order. Which should come first?",
    ),
    "boundary": (
        "< for ≤, or the reverse",
        "What should happen when the two sides are exactly equal?",
    ),
    "test": (
        "a test the wrong way round",
        "This test picks out the wrong cases. Try it on one by hand.",
    ),
    "logic": ("and for or, or all for any", "Must all of these hold, or is one of them enough?"),
    "extreme": ("max for min, or the reverse", "Do you want the larger here, or the smaller?"),
    "product": (
        "the wrong kind of product",
        "This is the wrong kind of product. `*` pairs entry with entry, `@` also adds up, and "
        "`np.outer` makes a table.",
    ),
    "entrywise": (
        "one number for a whole array",
        "This function is not the one that works entry by entry on an array. NumPy has one that "
        "does.",
    ),
    "alias": (
        "an array that is shared",
        "Two names hold the same array here, so writing into one changes the other. Make a new "
        "array.",
    ),
    "loop": (
        "a line on the wrong side of a loop",
        "This line is on the wrong side of a loop. Should it happen once, or on every turn?",
    ),
    "stale": (
        "a value that is never renewed",
        "This is worked out once, before the loop. Does it stay true as the loop goes on?",
    ),
    "forgotten": (
        "a variable that is never updated",
        "This variable keeps its first value for the whole loop. Should it?",
    ),
    "compounded": (
        "a change that builds up",
        "This overwrites the variable that it is worked out from, so the next turn starts from "
        "the changed value.",
    ),
    "exchanged": ("two variables exchanged", "Two variables have changed places."),
    "together": (
        "a value overwritten too soon",
        "This line overwrites a value that the next line still needs.",
    ),
    "order": (
        "lines in the wrong order",
        "This line comes at the wrong moment. What has changed by then, or not yet?",
    ),
    "name": (
        "the wrong variable",
        "This is not the variable that belongs here. What does it hold at this point?",
    ),
    "rounding": (
        "rounding",
        "This is rounded in the wrong way. Try a case that does not divide exactly.",
    ),
    "quotient": (
        "multiplying for dividing",
        "Something here is on the wrong side of a fraction bar.",
    ),
    "power": (
        "a wrong power",
        "A power is wrong here. Is something squared, or rooted, once too often or too seldom?",
    ),
    "number": (
        "a wrong constant",
        "This number is not the right one. Where does it come from in your working?",
    ),
    "accumulate": (
        "= for +=, or the reverse",
        "Should this replace the old value, or build on it?",
    ),
    "slice": ("the wrong entries", "This takes the wrong entries. Which ones belong here?"),
    "shape": (
        "a vector for a column or a matrix",
        "This has the wrong shape for the use that is made of it. Print that shape.",
    ),
    "function": ("the wrong function", "This function is not the one that the formula calls for."),
    "operator": ("the wrong operator", "These two parts are combined by the wrong operation."),
    "nesting": (
        "two steps in the wrong order",
        "These two functions are applied in the wrong order.",
    ),
    "option": (
        "an option that does not belong",
        "One of the options in this call changes what it means.",
    ),
    "needless": ("a step too many", "This step does not belong. What would you have without it?"),
    "extra": (
        "a term or factor too many",
        "One part of this is not in the formula. Account for each.",
    ),
    "branch": (
        "a line under the wrong condition",
        "This is not reached in the right cases. When should it happen?",
    ),
    "repeat": ("a loop that ends too soon", "This does not repeat for as long as it should."),
    "line": (
        "a line too many",
        "The answer goes wrong because of this line. What is it there for?",
    ),
    "list": (
        "a list for an array",
        "This is a list, and arithmetic on a list does not go entry by entry.",
    ),
    "integers": (
        "an array of integers",
        "This holds integers, so any fraction that is written into it is cut off.",
    ),
    "size": (
        "a missing absolute value",
        "This can be negative. Is it the sign that matters here, or only the size?",
    ),
    "total": (
        "an array for one number",
        "This is still a whole array, where its entries should have been combined.",
    ),
    "inverse": (
        "a matrix for its inverse",
        "A matrix must be undone here, by a solve or an inverse. No operation on its entries does "
        "that.",
    ),
    "link": (
        "the wrong scale",
        "This is on the wrong scale. Is it a score, a probability or a logarithm, and which is "
        "needed?",
    ),
    "complement": ("p for 1 − p", "This is the opposite share to the one that is needed."),
    "unfinished": ("a missing step", "Something must still be done to this before it is used."),
    "factor": (
        "a missing factor",
        "This does not come to the right amount. Has it every factor that it should?",
    ),
    "term": (
        "a missing term",
        "This does not come to the right amount. Is anything still to be added or taken away?",
    ),
    "quantity": ("the wrong quantity", "This is not the quantity that belongs here."),
}
# These are suspicious in themselves, so they outweigh any other edit that happens to pass.
TELLTALE = set(list(SLIPS)[: list(SLIPS).index("sort") + 1])
# A known mistake is a story about a formula. These slips give the same outputs by another route.
MECHANICAL = {"count", "depth", "sort"}
