// The write locks the lattice, so two runs that remove it take turns.
MATCH (l:FcaLattice {id: $lattice})
SET l.id = l.id
WITH l
MATCH (n:FcaRule {lattice: $lattice})
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS removed
