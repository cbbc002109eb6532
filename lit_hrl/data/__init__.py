"""Offline data: where it comes from, and how batches are drawn from it."""
