// The flow runs that were killed, and that Prefect has not been told of.
MATCH (run:FcaRun) WHERE run.unreported_flow_runs IS NOT NULL
UNWIND run.unreported_flow_runs AS id
RETURN collect(id) AS ids
