UNWIND $keys AS key
OPTIONAL MATCH (c:FcaConcept {lattice: $lattice, key: key}) USING INDEX SEEK c:FcaConcept(lattice, key)
RETURN collect(coalesce(c.intent, [])) AS intents
