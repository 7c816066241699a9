"""The columns that come with the labels, and the matrix `X` that they make."""
