"""The release, in a module of its own so that any layer can read it."""

VERSION = "0.3.1"
