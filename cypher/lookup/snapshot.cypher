MATCH (s:FcaSnapshot {lattice: $lattice}) USING INDEX SEEK s:FcaSnapshot(lattice)
RETURN s.bytes AS bytes ORDER BY s.part
