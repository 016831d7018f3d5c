// Each object's attributes.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (o:FcaObject {lattice: l.id}) USING INDEX SEEK o:FcaObject(lattice)
RETURN o.name AS name, [(o)-[:HAS]->(a) | a.name] AS attributes
