# Binaryen's wasm-opt, on a program that Go compiles to WebAssembly. On Debian: apt install binaryen
#
#   optbench run examples/wasm/optbench.yaml
#   optbench compare --pipelines unchanged,O1
#
# Put modules of your own in corpus/, and take out `build`. -g keeps the names of the functions.
build: [env, GOOS=wasip1, GOARCH=wasm, go, build, -trimpath, -o, "{config}/corpus/buildid.wasm", cmd/buildid]
workloads:
  - name: modules
    sources: ["corpus/*.wasm"]
pipelines:
  - name: unchanged
    command: [cat, "{in}"]
    output: object
  - name: O1
    command: [wasm-opt, -O1, -g, --all-features, "{in}", -o, "{out}"]
    output: object
timeout: 5m
gate:
  code_bytes: 0.1%
  data_bytes: 0.5%
