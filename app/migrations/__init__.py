"""Opens what earlier releases stored. Nothing new is read by this code."""
