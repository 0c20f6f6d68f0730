"""Excalidraw drawings."""
