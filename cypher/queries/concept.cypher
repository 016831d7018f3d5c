// One concept, with its generators and measures
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (concept:FcaConcept {lattice: l.id, key: $key})
RETURN concept
