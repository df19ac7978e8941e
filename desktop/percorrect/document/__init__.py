"""The user's work as one immutable value, its structural edits, and its file."""
