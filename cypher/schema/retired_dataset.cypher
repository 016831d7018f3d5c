CREATE INDEX fca_retired_dataset IF NOT EXISTS FOR (n:FcaRetired) ON (n.fca_dataset)
