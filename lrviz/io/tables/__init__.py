"""The one way in for data: files, pasted text, arrays and data frames.

Each format in `formats` only yields a `Table` of typed columns. `builder` judges the columns, asks
the `questions` and makes the data set. `prediction` reads new data by the model's recipe.
"""
