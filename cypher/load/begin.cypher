// A new lattice, which no reader can reach yet. The token makes a repeated attempt harmless.
MERGE (g:FcaGraph {id: 0})
  ON CREATE SET g.last_lattice = 0
SET g.last_lattice = g.last_lattice + 1
SET g.format = CASE WHEN g.format > $format THEN g.format ELSE $format END
MERGE (l:FcaLattice {token: $token})
  ON CREATE SET l += $properties, l.id = g.last_lattice, l.state = 'loading', l.started_at = datetime()
RETURN l.id AS id
