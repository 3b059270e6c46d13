"""The vocabulary that every other part shares: errors, rules, letters and results."""
