CREATE INDEX fca_rule_lattice IF NOT EXISTS FOR (r:FcaRule) ON (r.lattice)
