"""Highlights that other programs export."""
