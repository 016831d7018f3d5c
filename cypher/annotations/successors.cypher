// For each old node, the one of the same kind and key or name in the current lattice.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
UNWIND $nodes AS old
CALL (l, old) {
  WITH l WHERE $kind = 'FcaConcept'
  MATCH (n:FcaConcept {lattice: l.id, key: old.identity}) USING INDEX n:FcaConcept(lattice, key) RETURN n
  UNION ALL
  WITH l WHERE $kind = 'FcaObject'
  MATCH (n:FcaObject {lattice: l.id, name: old.identity}) USING INDEX n:FcaObject(lattice, name) RETURN n
  UNION ALL
  WITH l WHERE $kind = 'FcaAttribute'
  MATCH (n:FcaAttribute {lattice: l.id, name: old.identity}) USING INDEX n:FcaAttribute(lattice, name) RETURN n
}
RETURN old.id AS old, elementId(n) AS new
