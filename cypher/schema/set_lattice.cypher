CREATE INDEX fca_set_lattice IF NOT EXISTS FOR (s:FcaConstraintSet) ON (s.lattice)
