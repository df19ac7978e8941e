"""A run table's rows as attempts."""
