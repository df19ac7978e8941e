"""Single cells and whole columns as figures, names, dates and outcomes."""
