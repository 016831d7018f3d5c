// For each node, one outside any lattice that says which it was, and can take over what users added.
UNWIND $nodes AS node
MATCH (old) WHERE elementId(old) = node.id
CREATE (n:FcaRetired {
  fca_dataset: $dataset, fca_kind: $kind, fca_retired_at: datetime.realtime(), fca_marks: node.marks, fca_origins: $origins
})
FOREACH (name IN $lasting | SET n[name] = old[name])
RETURN node.id AS old, elementId(n) AS new
