// The named constraint sets of a dataset
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (s:FcaConstraintSet {lattice: l.id}) USING INDEX SEEK s:FcaConstraintSet(lattice)
RETURN s.name AS set, s.concept_count AS concepts, s.cover_count AS covers, s.formulas AS formulas
ORDER BY set
