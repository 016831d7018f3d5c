// Commits with its batch. The driver repeats a commit of unknown outcome, and the batch is then not fresh.
MATCH (:FcaLattice {id: $lattice, state: 'loading'})
MERGE (b:FcaBatch {lattice: $lattice, number: $number})
  ON CREATE SET b.attempt = $attempt
RETURN b.attempt = $attempt AS fresh
