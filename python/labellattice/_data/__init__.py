"""`Context`, `Dataset`, and all that they can answer without a search for concepts."""
