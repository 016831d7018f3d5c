MATCH (s:FcaConstraintSet {lattice: $lattice, name: $set})
CALL (s) {
  MATCH (s)<-[:SATISFIES]-(:FcaConcept)-[cover:CONSTRAINED_SUBCONCEPT_OF {set: $set}]->()
  DELETE cover
}
DETACH DELETE s
