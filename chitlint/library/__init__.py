"""Bibliographies: their entries, their keys, and what they record of each entry's file."""
