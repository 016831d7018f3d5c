MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (a:FcaAttribute {lattice: l.id})
RETURN collect([a.name, a.column]) AS attributes
