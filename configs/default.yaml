# What `optbench run` measures. Paths are relative to this file.
# A variable such as OPTBENCH_TIMEOUT=5m overrides the key of that name.

workloads:
  # Every function of Go's standard library, lowered to IR once and then cached.
  - name: go-std
    go: [std]

  # Synthetic code in the style of Python, JavaScript, Swift and C#: familiar programs, and random ones.
  - name: programs
    generate: {kind: programs}
  - name: dynamic
    generate: {kind: dynamic, seed: 1, functions: 500}

  # Your own LLVM IR, from `clang -S -emit-llvm` or `rustc --emit=llvm-ir`.
  # - name: mine
  #   files: ["../corpus/**/*.ll"]

  # Synthetic code in the style of C. The same seed gives the same functions.
  # - name: scalar
  #   generate: {kind: scalar, seed: 1, functions: 2000}

# Each function goes through each pipeline. `optbench passes` lists passes and presets.
pipelines:
  - name: O0
    passes: [O0]
  - name: O1
    passes: [O1]
  - name: O2
    passes: [O2]
  - name: managed
    passes: [managed]
  # - name: small
  #   passes: [mem2reg, "fixpoint(combine,cleanup)"]

# Code bytes come from the built-in x86-64 generator. `none` leaves them out.
codegen: amd64

# Run each output against its input, and fail on a difference. Verdicts are cached in the results.
check: true

# A pipeline that takes longer over one function is stopped, and recorded as a timeout.
timeout: 60s

# What fails `optbench gate --base main`. A metric that is left out is reported, and not gated.
gate:
  instructions: 0.1%
  code_bytes: 0.1%
  data_bytes: 0.5%
  compile_time: 2%
  # Instructions executed show far smaller slowdowns. They need a hardware counter or valgrind.
  # compile_instructions: 0.2%
  # Likewise any other metric, such as heap_allocations, loads, spills or executed:
  # guards: 0.1%
  function: {growth: 10%, at_least: 10}
  # Many small steps add up. This limits their sum since a revision.
  # drift: {since: v1.0.0, instructions: 1%, code_bytes: 1%}
