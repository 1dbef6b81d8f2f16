"""The worker: the queue, and everything that is derived from an item."""
