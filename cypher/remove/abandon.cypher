// The lock comes before the test of its state.
MATCH (l:FcaLattice {id: $lattice})
SET l.id = l.id
WITH l WHERE l.state = 'loading'
SET l.state = 'retired', l.retired_at = datetime.realtime()
