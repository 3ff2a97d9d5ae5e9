"""The .lrviz file: points, edits and the whole timeline. formats.md describes it."""
