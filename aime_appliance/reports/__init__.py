"""Minutes and transcripts in the formats that people take away."""
