"""Work across items: questions, comparisons and cross-checks."""
