// New values for concepts that stay. $values has a column for each property that differs.
UNWIND range(0, size($keys) - 1) AS i
MATCH (c:FcaConcept {lattice: $lattice, key: $keys[i]}) USING INDEX SEEK c:FcaConcept(lattice, key)
FOREACH (name IN keys($values) | SET c[name] = $values[name][i])
