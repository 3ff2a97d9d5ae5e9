"""The dialogs. None of them blocks, so training and drawing continue while one is open."""
