CREATE INDEX fca_attribute_lattice IF NOT EXISTS FOR (a:FcaAttribute) ON (a.lattice)
