"""The explorer as one HTML file, which holds the replies of its routes in place of a server."""
