"""The static site: the same pages as files, with the API answered ahead of time or by Python in a worker."""
