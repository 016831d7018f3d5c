// The same index is made for each measure that is often ranked by.
CREATE INDEX fca_concept_becr IF NOT EXISTS FOR (c:FcaConcept) ON (c.lattice, c.becr)
