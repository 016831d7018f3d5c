CREATE INDEX fca_object_name IF NOT EXISTS FOR (o:FcaObject) ON (o.lattice, o.name)
