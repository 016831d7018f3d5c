def rows_of(context):
    """Each object's attributes, by its identifier."""
    return {name: list(row.index[row]) for name, row in context.to_frame().iterrows()}


def sets_of(context):
    return {name: set(held) for name, held in rows_of(context).items()}


def column(name, values, delimiter=","):
    """A CSV file with one column of interest."""
    return "".join(f"{label}{delimiter}{value}\n" for label, value in [("", name), *enumerate(values)])
