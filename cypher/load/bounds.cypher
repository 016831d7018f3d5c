UNWIND range(0, size($keys) - 1) AS i
MATCH (c:FcaConcept {lattice: $lattice, key: $keys[i]}) USING INDEX c:FcaConcept(lattice, key)
SET c += $bounds[i]
