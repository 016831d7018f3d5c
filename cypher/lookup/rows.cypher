// The context of a lattice that has no snapshot.
RETURN COLLECT { MATCH (a:FcaAttribute {lattice: $lattice}) RETURN [a.name, a.column, a.value] } AS attributes,
       COLLECT {
         MATCH (o:FcaObject {lattice: $lattice})
         RETURN [o.name, o.source_id, [(o)-[:HAS]->(a:FcaAttribute) | a.name]] ORDER BY o.source_id, size(o.name), o.name
       } AS rows
