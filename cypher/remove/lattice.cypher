MATCH (l:FcaLattice {id: $lattice})
CALL () {
  MATCH (s:FcaConstraintSet {lattice: $lattice})
  DETACH DELETE s
}
DETACH DELETE l
