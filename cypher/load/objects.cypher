// $has gives each object's attributes as positions in $attributes.
WITH COLLECT {
  UNWIND $attributes AS name
  MATCH (a:FcaAttribute {lattice: $lattice, name: name}) USING INDEX SEEK a:FcaAttribute(lattice, name)
  RETURN a
} AS attributes
UNWIND range(0, size($name) - 1) AS i
CREATE (o:FcaObject {lattice: $lattice, name: $name[i], source_id: $source_id[i]})
FOREACH (a IN [position IN $has[i] | attributes[position]] | CREATE (o)-[:HAS]->(a))
