// Made beforehand, so that the writers only read their index and need not wait for each other.
MATCH (:FcaLattice {id: $lattice, state: 'loading'})
UNWIND range(0, $count - 1) AS number
MERGE (:FcaBatch {lattice: $lattice, number: number})
