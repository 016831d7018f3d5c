MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
RETURN l {.*, sets: COLLECT { MATCH (s:FcaConstraintSet {lattice: l.id}) RETURN s {.name, .formulas} }} AS lattice
