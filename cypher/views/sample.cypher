// Keys are hashes, so the concepts up to some key are a fair sample.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (c:FcaConcept {lattice: l.id}) USING INDEX SEEK c:FcaConcept(lattice, key) WHERE c.key <= $key
RETURN collect([c.intent, c.support, c.trivial, c.becr, c.extensional_stability]) AS concepts
