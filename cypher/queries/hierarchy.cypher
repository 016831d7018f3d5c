// The 100 largest concepts, for Browser to draw with their covers
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (concept:FcaConcept {lattice: l.id})
RETURN concept
ORDER BY concept.support DESC, concept.key
LIMIT 100
