MATCH (d:FcaDataset {name: $dataset})
RETURN d.settings AS settings, COUNT { (:FcaLattice {dataset: $dataset, state: 'kept'}) } AS kept
