CREATE INDEX fca_attribute_name IF NOT EXISTS FOR (a:FcaAttribute) ON (a.lattice, a.name)
