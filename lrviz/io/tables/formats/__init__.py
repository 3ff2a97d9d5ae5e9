"""A reader for each format. Each yields a Table of typed columns, and judges none of them."""
