MATCH (c:FcaConcept {lattice: $lattice}) RETURN collect(c.key) AS keys
