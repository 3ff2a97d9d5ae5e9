"""Reading and writing data: tables, samples, documents and weights files."""
