workloads: [{name: w, files: ["../corpus/*.ll"]}]
pipelines: [{name: mine, command: ["{repo}/out/tool", "{in}"]}]
build: [sh, build.sh]
jobs: 1
gate: {instructions: 1%, code_bytes: 1%}
