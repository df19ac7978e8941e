"""A table's columns: which is which, and which rows count."""
