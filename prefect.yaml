# For a team with a Prefect work pool of its own: prefect deploy --all. docs/operations.md has the steps.
# The worker needs fca-graph installed, and NEO4J_URI and NEO4J_PASSWORD in its environment.
name: fca-graph

pull:
  - prefect.deployments.steps.set_working_directory:
      # The folder with the pipeline file, on the worker. A git_clone step can take this one's place.
      directory: "{{ $FCA_PROJECT }}"

deployments:
  - name: nightly
    entrypoint: fca.flows.pipeline.run_pipeline
    parameters:
      pipeline: examples/pipeline.toml
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    work_pool:
      name: "{{ $FCA_WORK_POOL }}"
