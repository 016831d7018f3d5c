MATCH (b:FcaBatch {lattice: $lattice}) WHERE b.number IS NOT NULL
DELETE b
