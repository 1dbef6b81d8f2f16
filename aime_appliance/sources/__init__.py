"""Readers that turn audio and transcript files into samples and passages."""
