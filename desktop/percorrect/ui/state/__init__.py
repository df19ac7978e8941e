"""The open document with its history, and the jobs that work on it."""
