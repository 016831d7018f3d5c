// Retires the earlier lattices, but for the $keep that were current last.
MATCH (l:FcaLattice {dataset: $dataset, state: 'kept'})
WITH l ORDER BY l.replaced_at DESC SKIP $keep
SET l.state = 'retired', l.retired_at = datetime.realtime()
