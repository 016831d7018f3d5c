// The concepts in a range of keys; with a $set, only its members.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (concept:FcaConcept {lattice: l.id}) USING INDEX SEEK concept:FcaConcept(lattice, key)
WHERE $start <= concept.key < $end
  AND ($set IS NULL OR EXISTS { (concept)-[:SATISFIES]->(s) WHERE s.name = $set })
RETURN concept ORDER BY concept.key
