"""Runs checks on a project and delivers the reports."""
