MATCH (n:FcaObject {lattice: $lattice})
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS removed
