MATCH (n:FcaRetired {fca_dataset: $dataset})
RETURN n.fca_kind AS kind, collect(elementId(n)) AS ids
