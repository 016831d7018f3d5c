MATCH (o:FcaObject {lattice: $lattice}) USING INDEX SEEK o:FcaObject(lattice)
RETURN collect(elementId(o)) AS ids, collect(o.source_id) AS values,
       collect([(o)-[r:STANDS_FOR]->(n) WHERE r.fca_linked | elementId(n)]) AS linked
