"""Ranks modulo a prime on an NVIDIA GPU. Every module here but ``device`` imports CuPy."""
