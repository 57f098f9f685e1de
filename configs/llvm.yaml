# LLVM's opt beside the built-in optimiser: `optbench run configs/llvm.yaml`.
# It needs opt and llc on PATH. Debian and Ubuntu name them by version, so there:
#   PATH=/usr/lib/llvm-22/bin:$PATH optbench run configs/llvm.yaml

workloads:
  # A few packages of Go's library, so that this runs anywhere.
  - name: go
    go: [compress/flate, math/big, regexp/syntax, strconv]

  # Your own IR, from `clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm`.
  # - name: mine
  #   files: ["../corpus/**/*.ll"]

# A command is a list of words, run without a shell at the root of the checkout.
pipelines:
  - name: O2
    passes: [O2]
  - name: llvm-O1
    command: [opt, -S, "-passes=default<O1>", "{in}", -o, "{out}"]
  - name: llvm-O2
    command: [opt, -S, "-passes=default<O2>", "{in}", -o, "{out}"]

  # To track LLVM itself, or a pass plugin, from inside its repository:
  # - name: mine
  #   command: ["{repo}/build/bin/opt", -S, "-passes=default<O2>", "{in}", -o, "{out}"]
  # - name: plugin
  #   command: [opt, -S, "-load-pass-plugin={repo}/build/MyPass.so", -passes=my-pass, "{in}", -o, "{out}"]

# Run first, in the checkout of each commit that is measured.
# build: [ninja, -C, build, opt]

# Each function's size comes from llc's object. Add -mtriple=aarch64 for another target.
codegen: {llc: [llc, -O2]}

# A command has this long for a whole module.
timeout: 10m

# What fails `optbench gate`. A switch that becomes a large table is less code and more data.
gate:
  instructions: 0.1%
  code_bytes: 0.1%
  data_bytes: 0.5%
