// The names of all objects, but only if one of $names is not among them: they are then needed for a hint.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
RETURN CASE
  WHEN all(wanted IN $names WHERE EXISTS { (:FcaObject {lattice: l.id, name: wanted}) }) THEN $names
  ELSE COLLECT { MATCH (o:FcaObject {lattice: l.id}) RETURN o.name }
END AS names
