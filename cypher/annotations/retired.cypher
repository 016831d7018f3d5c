// The retired nodes that a lattice with these $origins may take back, oldest first.
MATCH (n:FcaRetired {fca_dataset: $dataset})
WHERE n.fca_origins IS NULL OR any(origin IN n.fca_origins WHERE origin IN $origins)
WITH n ORDER BY n.fca_retired_at
RETURN n.fca_kind AS kind, collect(elementId(n)) AS ids
