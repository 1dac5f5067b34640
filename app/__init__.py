"""The web app and command line."""
