"""Python for the browser: Pyodide, NumPy and lrviz's own modules, packed for a live page."""
