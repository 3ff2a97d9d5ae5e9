"""Faster ways to get the numbers that the rest of `core` defines. They add no mathematics.

Each is tested against the textbook code that it replaces. To understand lrviz, skip this package.
"""
