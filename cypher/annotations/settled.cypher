MATCH (l:FcaLattice {id: $lattice})
REMOVE l.unsettled
