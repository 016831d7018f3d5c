"""What the text of a cell or of a column's name says, apart from the rest of its table."""

import re

_ZERO_FRACTION = r"(?:[.,]0*)?(?:e[+-]?0+)?"
YES = f"1{_ZERO_FRACTION}|[x×✓✔]\ufe0f?|true|yes"
NO = f"0{_ZERO_FRACTION}|[.-]|false|no"
MARK = re.compile(f"{YES}|{NO}", re.IGNORECASE)
# A number, a date or a time, however it is written.
FIGURE = re.compile(r"[-+−$€£¥.]{0,2} ?[\d０-９][\d０-９.,．:/'’ +eETZ" "\u202f-]*[%$€£¥]?")

# Text that holds no number, such as Unknown or **. The 0 of a spreadsheet's error is none.
WORD = r"\PN+|#DIV/0!"
# A number that is only a bound or an estimate.
QUALIFIED = r"[<>≤≥~≈]=? ?-?[\d.,]+|\[[\d.,]+\]"

# Not Na and Nan, which are sodium and a name.
MISSING = ("NA", "N/A", "n/a", "N/a", "#N/A", "#n/a", "NaN", "nan", "NAN", "NULL", "null")
# In a column of numbers or marks.
USUALLY_MISSING = (*MISSING, "?")

SURE_IDENTIFIERS = {"id", "uuid", "guid"}
IDENTIFIERS = SURE_IDENTIFIERS | {"key", "number", "no", "nr"}
CODES = {"code", "zip", "zipcode", "postcode", "phone", "sku", "isbn", "ean"}
NAMES = {"id", "name", "object"}
PURCHASES = {"transaction", "order", "invoice", "basket", "receipt", "object"}
HOLDERS = NAMES | PURCHASES | {"user", "customer", "member", "person", "student", "patient", "session", "document"}
ITEMS = {"attribute", "item", "product", "article", "tag", "feature", "property", "keyword", "skill", "term"}
ITEMS |= {"permission", "entitlement", "privilege"}
PROPERTIES = {
    "type",
    "kind",
    "class",
    "category",
    "group",
    "colour",
    "color",
    "size",
    "sex",
    "gender",
    "city",
    "country",
}
REMARKS = {"comment", "note", "remark", "description"}


def words_of(name: str) -> list[str]:
    """The words of a column's name, lower-case and singular: `OrderIDs` gives order and id. Never empty."""
    words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name)
    return [re.sub("(?<!s)s$", "", word.lower()) for word in words if word] or [""]
