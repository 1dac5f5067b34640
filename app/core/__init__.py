"""What every other package of the app may use: printing numbers and text, JSON, progress and files."""
