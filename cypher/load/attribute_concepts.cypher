UNWIND range(0, size($names) - 1) AS i
MATCH (n:FcaAttribute {lattice: $lattice, name: $names[i]}) USING INDEX n:FcaAttribute(lattice, name)
MATCH (c:FcaConcept {lattice: $lattice, key: $keys[i]}) USING INDEX c:FcaConcept(lattice, key)
CREATE (n)-[:INTRODUCED_IN]->(c)
