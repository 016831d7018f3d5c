// For each of some concepts: a few of its objects, and the named sets that it is in.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
UNWIND $keys AS key
MATCH (c:FcaConcept {lattice: l.id, key: key}) USING INDEX SEEK c:FcaConcept(lattice, key)
WITH l.id AS id, c, COLLECT {
  UNWIND c.shortest_generator AS name
  MATCH (a:FcaAttribute {lattice: l.id, name: name}) USING INDEX SEEK a:FcaAttribute(lattice, name)
  RETURN a ORDER BY COUNT { (a)<-[:HAS]-() }
} AS wanted
WITH id, c, head(wanted) AS rarest, tail(wanted) AS others
RETURN c.key AS key, [(c)-[:SATISFIES]->(s) | s.name] AS sets, CASE
  WHEN c.support = 0 THEN []
  WHEN rarest IS NULL THEN COLLECT { MATCH (o:FcaObject {lattice: id}) USING INDEX SEEK o:FcaObject(lattice) RETURN o.name LIMIT $limit }
  ELSE COLLECT {
    MATCH (rarest)<-[:HAS]-(o) WHERE all(a IN others WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN o.name LIMIT $limit
  }
END AS objects
