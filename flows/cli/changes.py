"""The answer of the query `changes`, in words."""

from typing import TYPE_CHECKING

from fca.records import printable

if TYPE_CHECKING:
    import pandas as pd

_OF_ROWS = ("added", "removed", "edited")


def change_lines(changes: "pd.DataFrame") -> list[str]:
    """What happened to the table, and then the shifts. Of concepts, only how many came and went."""
    from fca.discovery.sentences import counted, listed

    if not len(changes):
        return []
    totals = dict(zip(changes["change"], map(int, changes["total"]), strict=True))
    texts = {change: list(rows["text"]) for change, rows in changes.groupby("change")}
    counts = [f"{counted(totals[change], 'row')} {change}" for change in _OF_ROWS if change in totals]
    lines = [f"Since the last run: {listed(counts) if counts else 'no row was added, removed or edited'}."]
    for change in ("added", "removed"):
        if names := list(changes.loc[changes["change"] == change, "object"]):
            more = totals[change] - len(names)
            lines.append(f"  - {change.capitalize()}: {', '.join(names)}{f' and {more:,} more' if more else ''}.")
    for change in ("edited", "column"):
        lines += [f"  - {text}" for text in texts.get(change, [])]
        if more := totals.get(change, 0) - len(texts.get(change, [])):
            lines.append(f"  - And {counted(more, 'more row' if change == 'edited' else 'more column')}.")
    if "shift" in totals:
        lines += ["Among the new rows, these stand out from chance:"]
        lines += [f"{rank:>2}. {text}" for rank, text in enumerate(texts["shift"], 1)]
    elif totals.keys() & {"added", "edited"}:
        lines.append("Nothing among the new rows stands out from chance.")
    if totals.keys() & {"appeared", "vanished"}:
        appeared = counted(totals.get("appeared", 0), "concept")
        lines.append(f"{appeared} appeared, and {totals.get('vanished', 0):,} vanished.")
    return list(map(printable, lines))
