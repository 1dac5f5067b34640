"""Grows decision trees and records every step."""
