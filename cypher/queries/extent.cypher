// The objects of a concept
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (c:FcaConcept {lattice: l.id, key: $key})
WITH CASE WHEN c.shortest_generator = [] THEN COLLECT { MATCH (o:FcaObject {lattice: l.id}) RETURN o } ELSE COLLECT {
  UNWIND c.shortest_generator AS name
  MATCH (:FcaAttribute {lattice: l.id, name: name})<-[:HAS]-(o:FcaObject)
  WITH o, count(*) AS held WHERE held = size(c.shortest_generator)
  RETURN o
} END AS objects
UNWIND objects AS object
RETURN object.name AS object, object.source_id AS source_id
ORDER BY source_id
