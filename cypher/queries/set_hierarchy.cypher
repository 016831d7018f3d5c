// The concepts of a named constraint set, each with the keys of its upper covers in that set
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (s:FcaConstraintSet {lattice: l.id, name: $set}) USING INDEX SEEK s:FcaConstraintSet(lattice)
MATCH (s)<-[:SATISFIES]-(concept:FcaConcept)
RETURN concept, [(concept)-[:CONSTRAINED_SUBCONCEPT_OF {set: $set}]->(upper) | upper.key] AS upper_covers
ORDER BY concept.support DESC, concept.key
