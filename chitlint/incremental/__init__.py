"""Lets a hook reuse its last commit's work, so that a commit costs what it changes.

``memory`` is the way in. ``docs/architecture.md`` explains the design.
"""
