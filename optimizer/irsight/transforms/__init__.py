"""Rewrites that several fixes share."""
