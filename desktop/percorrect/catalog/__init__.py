"""Facts to candidates: names, vendors, joins, prices and the buyer's terms."""
