// 7 An object's place
// Put the names of a dataset and of an object in quotes. With null: the last dataset, and its first object.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset, null AS object
{{ shared.lattice() }}
OPTIONAL CALL (l, object) {
  MATCH (o:FcaObject {lattice: l.id}) USING INDEX SEEK o:FcaObject(lattice) WHERE object IS NULL OR o.name = toString(object)
  RETURN o ORDER BY o.source_id LIMIT 1
}
WITH l, o, COLLECT { MATCH (o)-[:HAS]->(a) RETURN a ORDER BY COUNT { (a)<-[:HAS]-() }, a.name } AS row
RETURN {{ shared.unless_no_dataset() }}
       WHEN o IS NULL THEN 'No such object. Names must match exactly, and look like: ' + {{ shared.listed("COLLECT { MATCH (n:FcaObject {lattice: l.id}) USING INDEX SEEK n:FcaObject(lattice) RETURN n.name LIMIT 1 }") }}
       ELSE 'It has ' + toString(size(row)) + ' attributes. Up to 4, the rarest, are drawn.' END AS note,
       o AS object, row[..4] AS attributes,
       // The smallest concept that holds it: its own, unless that was pruned.
       COLLECT {
         MATCH (c:FcaConcept {lattice: o.lattice}) USING INDEX SEEK c:FcaConcept(lattice, support)
         WHERE c.support > 0 AND all(m IN c.shortest_generator WHERE m IN [a IN row | a.name])
         RETURN c ORDER BY c.lattice, c.support, c.key LIMIT 1
       } AS concept
