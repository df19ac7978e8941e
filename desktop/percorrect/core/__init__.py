"""What every layer shares: tables, limits, identities, and coded reasons and notices."""
