MATCH (o:FcaObject {lattice: $lattice})
RETURN collect([o.name, [(o)-[:HAS]->(a:FcaAttribute) | a.name]]) AS rows
