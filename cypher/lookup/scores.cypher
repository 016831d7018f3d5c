MATCH (c:FcaConcept {lattice: $lattice})
RETURN collect(c.key) AS keys, collect(c.support) AS supports, collect(coalesce(c[$measure], NaN)) AS scores
