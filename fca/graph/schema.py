"""The graph's indexes and its format version."""

from ..errors import InputError
from ..gateway import Gateway
from ..gateway.labels import KINDS
from ..gateway.statements import names_in, statement
from ..measure_table import INDEXED

FORMAT = 4


def require_known_format(gateway: Gateway) -> None:
    found = gateway.read("lookup/format")[0]["format"]
    if found is not None and found > FORMAT:
        raise InputError(
            f"the graph at {gateway.uri} has format {found}, and this program knows only up to {FORMAT}; "
            "upgrade fca-graph"
        )


def ensure_schema(gateway: Gateway) -> None:
    wanted = _indexes()
    online = {row["name"] for row in gateway.read("lookup/indexes") if row["state"] == "ONLINE"}
    if missing := [text for name, text in wanted.items() if name not in online]:
        gateway.transact(lambda transaction: [transaction.run_text(text, {}) for text in missing])
        for row in gateway.read("lookup/indexes"):
            if row["state"] != "ONLINE":
                gateway.read("lookup/await_index", name=row["name"])


def _indexes() -> dict[str, str]:
    """The statement that makes each index or constraint, by its name."""
    statements = {f"fca_{name}": statement(f"schema/{name}") for name in names_in("schema")}
    for kind in KINDS:
        properties = ["lattice", kind.identity[0]] if kind.indexed else ["lattice"]
        if kind.label == "FcaConcept":
            properties += INDEXED
        for name in properties:
            index = f"fca_{kind.noun}_{name}"
            statements[index] = statement("parts/index", index=index, label=kind.label, property=name)
    return statements
