// The node keeps what identifies it and what users added, and leaves its lattice.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
FOREACH (name IN $stale | REMOVE n[name])
REMOVE n:$($kind)
SET n:FcaRetired, n.fca_dataset = $dataset, n.fca_kind = $kind, n.fca_retired_at = datetime()
