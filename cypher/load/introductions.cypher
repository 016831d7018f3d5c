// The concepts at which some objects, or some attributes, are introduced.
UNWIND range(0, size($names) - 1) AS i
MATCH (n:{{ label }} {lattice: $lattice, name: $names[i]}) USING INDEX SEEK n:{{ label }}(lattice, name)
MATCH (c:FcaConcept {lattice: $lattice, key: $keys[i]}) USING INDEX SEEK c:FcaConcept(lattice, key)
CREATE (n)-[:INTRODUCED_IN]->(c)
