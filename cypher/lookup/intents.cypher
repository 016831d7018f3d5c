MATCH (c:FcaConcept {lattice: $lattice}) RETURN collect(c.intent) AS intents
