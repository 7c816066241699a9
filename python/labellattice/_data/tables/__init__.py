"""Finding the labels in a table, whether it came from a file or was in memory.

`forms/` has one module for each way in which a table can hold labels, and `choice` picks one. Three
rules hold for all of them:

1. An option that is given is obeyed, and no guess overrides it.
2. A doubtful result is never silent: see `doubts`.
3. Advice works: `advice` offers only options with which it has read the table.
"""
