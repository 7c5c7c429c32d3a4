"""The release. It has a module of its own, so that no part of the package need import the whole."""

VERSION = "0.2.0"
