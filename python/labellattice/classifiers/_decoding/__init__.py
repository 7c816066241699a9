"""The rules that turn scores into labels. Each is fitted on held-out scores and their labels."""
