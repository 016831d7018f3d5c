MATCH (l:FcaLattice {id: $lattice})
SET l += $properties
