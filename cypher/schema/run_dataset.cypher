CREATE INDEX fca_run_dataset IF NOT EXISTS FOR (r:FcaRun) ON (r.dataset)
