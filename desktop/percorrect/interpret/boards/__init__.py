"""A leaderboard's rows as facts."""
