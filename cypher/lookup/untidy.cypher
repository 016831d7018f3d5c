// The datasets with a lattice to remove or to settle, or with a lock that may be a dead run's.
MATCH (l:FcaLattice) WHERE l.state IN ['loading', 'retired'] OR (l.state = 'kept' AND l.unsettled)
RETURN l.dataset AS dataset
UNION
MATCH (k:FcaLock) RETURN k.dataset AS dataset
