"""Logistic regression without scikit-learn, for `Logistic` and the search for wrong labels."""
