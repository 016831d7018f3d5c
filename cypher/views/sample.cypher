// Keys are hashes, so the concepts up to some key are a fair sample.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (c:FcaConcept {lattice: l.id}) USING INDEX SEEK c:FcaConcept(lattice, key) WHERE c.key <= $key
WITH count(c) AS size, collect(CASE WHEN NOT c.trivial THEN [c.becr, c.extensional_stability] END) AS scores
RETURN size, scores
