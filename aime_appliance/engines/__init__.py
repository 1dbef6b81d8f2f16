"""Model back ends, and the catalogue of models. Only the arbiter's children run an engine."""
