CREATE INDEX fca_object_lattice IF NOT EXISTS FOR (o:FcaObject) ON (o.lattice)
