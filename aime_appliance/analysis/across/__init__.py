"""Questions, comparisons and cross-checks: code finds the passages, the model judges, code checks."""
