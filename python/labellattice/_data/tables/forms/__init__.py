"""The ways in which a table can hold labels. Each module is a `plan.Form`."""
