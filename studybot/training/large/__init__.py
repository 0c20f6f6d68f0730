"""Trains what acts beside a frozen, large decoder: its reply adapter and its heads."""
