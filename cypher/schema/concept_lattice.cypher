CREATE INDEX fca_concept_lattice IF NOT EXISTS FOR (c:FcaConcept) ON (c.lattice)
