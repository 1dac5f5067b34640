"""Runs the work behind requests: small jobs in threads, large ones in processes that can be killed."""
