MATCH (s:FcaConstraintSet {lattice: $lattice, name: $set})
UNWIND $keys AS key
MATCH (c:FcaConcept {lattice: $lattice, key: key}) USING INDEX SEEK c:FcaConcept(lattice, key)
CREATE (c)-[:SATISFIES]->(s)
