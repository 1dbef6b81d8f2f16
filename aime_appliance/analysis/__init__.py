"""From passages to minutes: code finds, the model words, code checks. It does no I/O but `ask`."""
