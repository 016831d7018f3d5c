// The concepts directly below a concept
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (:FcaConcept {lattice: l.id, key: $key})<-[:SUBCONCEPT_OF]-(concept:FcaConcept)
RETURN concept, l.kind AS lattice_kind
ORDER BY concept.support DESC, concept.key
