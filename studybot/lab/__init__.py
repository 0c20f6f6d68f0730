"""Experiments that let a student look inside the models."""
