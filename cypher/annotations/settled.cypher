MATCH (l:FcaLattice {id: $lattice})
SET l.serial = coalesce(l.serial, l.id)
REMOVE l.unsettled
