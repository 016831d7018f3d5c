MERGE (s:FcaConstraintSet {lattice: $lattice, name: $set})
SET s += $properties
