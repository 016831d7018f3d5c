// The objects of a concept
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (c:FcaConcept {lattice: l.id, key: $key})
WITH l.id AS id, c.shortest_generator AS wanted
CALL (id, wanted) {
  UNWIND wanted AS name
  MATCH (:FcaAttribute {lattice: id, name: name})<-[:HAS]-(o:FcaObject)
  WITH o, count(*) AS held WHERE held = size(wanted)
  RETURN o
  UNION ALL
  WITH id AS lattice WHERE wanted = []
  MATCH (o:FcaObject {lattice: lattice})
  RETURN o
}
RETURN o.name AS object, o.source_id AS source_id
ORDER BY source_id
