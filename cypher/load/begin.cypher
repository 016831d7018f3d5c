// A lattice that no reader can reach yet: a new one, or the kept one with the id $reused.
// The token makes a repeated attempt harmless.
MERGE (g:FcaGraph {id: 0})
  ON CREATE SET g.last_lattice = 0
SET g.last_lattice = g.last_lattice + 1
SET g.format = CASE WHEN g.format > $format THEN g.format ELSE $format END
WITH g
CALL () {
  MATCH (kept:FcaLattice {id: $reused, state: 'kept'})
  SET kept.token = $token
  WITH kept
  MATCH (kept)-[top:TOP]->(:FcaConcept)
  DELETE top
}
MERGE (l:FcaLattice {token: $token})
SET l += $properties, l.id = coalesce(l.id, g.last_lattice), l.serial = g.last_lattice, l.state = 'loading',
    l.started_at = datetime()
RETURN l {.*} AS lattice
