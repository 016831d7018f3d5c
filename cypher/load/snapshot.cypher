CREATE (:FcaSnapshot {lattice: $lattice, part: $part, bytes: $bytes})
