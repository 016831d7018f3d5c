"""Everything that a page shows is in its address, so that Back and bookmarks work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from ..errors import InputError

_LONGEST_NUMBER = 12


@dataclass(frozen=True)
class Address:
    """None leaves a field out of the address.

    has       the attributes that the user chose
    formulas  those typed, in place of the ones that the explorer was started with
    find      lists only the ways to narrow that have this text
    order     "share" ranks those ways as if there were no target
    more      "ways" or "neighbours", to list more of them
    row       lists only the objects that have this text in their name
    page      of the objects
    """

    has: Sequence[str] = ()
    formulas: str | None = None
    find: str | None = None
    order: str | None = None
    more: str | None = None
    row: str | None = None
    page: int | None = None

    @staticmethod
    def of(query: QueryParams) -> "Address":
        page = query.get("page", "1")
        if not (page.isdecimal() and len(page) < _LONGEST_NUMBER):
            raise InputError(f"the page in the address must be a number; got {page!r}")
        texts = {name: query.get(name) or None for name in ("find", "order", "more", "row")}
        formulas = query["formulas"].replace("\r\n", "\n") if "formulas" in query else None
        number = int(page) if int(page) > 1 else None
        return Address(list(dict.fromkeys(query.getlist("has"))), formulas, **texts, page=number)

    def link(self, path: str = "", **changes: Any) -> str:
        """This address with some fields changed. With no `path` it stays on its page."""
        fields = {name: value for name, value in vars(replace(self, **changes)).items() if value is not None}
        return f"{path}?{urlencode(fields, doseq=True)}".removesuffix("?") or "?"

    def group(self, has: Sequence[str]) -> str:
        """The link to another group. Only the formulas and the order go along."""
        return Address(has, self.formulas, order=self.order).link("/group")

    def home(self) -> str:
        return Address(formulas=self.formulas, order=self.order).link("/")

    def adding(self, attribute: str) -> str:
        return self.group([*self.has, attribute])

    def removing(self, attribute: str) -> str:
        return self.group([each for each in self.has if each != attribute])

    def search(self, text: str) -> str:
        return self._going(to=text)

    def object(self, name: str) -> str:
        """The link to the group of the objects that have all of this one's attributes."""
        return self._going(object=name)

    def _going(self, **fields: str) -> str:
        if self.formulas is not None:
            fields["formulas"] = self.formulas
        return f"/go?{urlencode(fields)}"
