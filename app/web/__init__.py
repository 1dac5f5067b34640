"""The web server: the application, its guards, and how routes ask for work."""
