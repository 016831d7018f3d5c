MATCH (l:FcaLattice {id: $lattice})
UNWIND $keys AS key
MATCH (c:FcaConcept {lattice: $lattice, key: key}) USING INDEX SEEK c:FcaConcept(lattice, key)
CREATE (l)-[:TOP]->(c)
