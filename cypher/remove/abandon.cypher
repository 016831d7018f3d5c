// For the holder of the dataset's lock, every unfinished load is a dead one.
MATCH (l:FcaLattice {dataset: $dataset, state: 'loading'})
SET l.id = l.id
WITH l WHERE l.state = 'loading'
SET l.state = 'retired', l.retired_at = datetime.realtime()
