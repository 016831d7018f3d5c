// Commits with its batch. The driver repeats a commit of unknown outcome, and the batch is then not fresh.
MATCH (:FcaLattice {id: $lattice, state: 'loading'}), (b:FcaBatch {lattice: $lattice, number: $number})
SET b.claims = coalesce(b.claims, 0) + 1
RETURN b.claims = 1 AS fresh
