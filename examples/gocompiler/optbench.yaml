# Go's compiler, on Go's library. It needs only Go.
#
#   optbench run examples/gocompiler/optbench.yaml
#   optbench compare --pipelines go,no-inlining
#
# To track Go itself, copy this folder into its checkout, and in `build` run make.bash and then prepare.sh with {repo}/bin/go.
build: [sh, "{config}/prepare.sh", go, "{config}/corpus", std]
workloads:
  - name: std
    sources: ["corpus/**/*.args"]
pipelines:
  - name: go
    command: [sh, "{config}/compile.sh", "{in}"]
    output: table
  - name: no-inlining
    command: [sh, "{config}/compile.sh", "{in}", -l]
    output: table
timeout: 5m
gate:
  code_bytes: 0.1%
  frame_bytes: 0.5%
  metrics: [{name: bounds_checks, limit: 0.5%}]
  function: {metric: code_bytes, growth: 10%, at_least: 32}
