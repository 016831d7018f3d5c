MATCH (run:FcaRun) WHERE all(id IN run.unreported_flow_runs WHERE id IN $ids)
REMOVE run.unreported_flow_runs
