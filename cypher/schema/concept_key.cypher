CREATE INDEX fca_concept_key IF NOT EXISTS FOR (c:FcaConcept) ON (c.lattice, c.key)
