"""The book's figures. A notebook cell computes the numbers; a function here draws them."""
