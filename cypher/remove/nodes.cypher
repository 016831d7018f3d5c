// Unless told to $detach, a relationship that an analyst has just added stops the removal.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n[$owner_key] = $owner AND $label IN labels(n)
FOREACH (r IN CASE WHEN $detach THEN [(n)-[other]-() | other] ELSE [] END | DELETE r)
DELETE n
