# Real programs, linked from each pipeline's output and run. First make their IR, with rustc on PATH:
#   scripts/corpus/make.sh corpus
#   PATH=/usr/lib/llvm-22/bin:$PATH optbench run configs/programs.yaml

# The commands of a program run in this file's folder.
workloads:
  - name: sqlite
    files: [../corpus/sqlite.ll]
    program:
      link: [cc, -O2, "{objects}", ../scripts/corpus/sqlite_main.c, -lm, -o, "{out}"]
      expect: ../scripts/corpus/sqlite.out
  - name: image
    files: [../corpus/stb_image.ll]
    program:
      link: [cc, -O2, "{objects}", ../scripts/corpus/image_main.c, -lm, -o, "{out}"]
      expect: ../scripts/corpus/image.out
  - name: sprintf
    files: [../corpus/stb_sprintf.ll]
    program:
      link: [cc, -O2, "{objects}", ../scripts/corpus/sprintf_main.c, -o, "{out}"]
      expect: ../scripts/corpus/sprintf.out
  - name: xxhash
    files: [../corpus/xxhash.ll]
    program:
      link: [cc, -O2, "{objects}", ../scripts/corpus/xxhash_main.c, -o, "{out}"]
      expect: ../scripts/corpus/xxhash.out
  - name: json
    files: [../corpus/json.ll]
    program:
      link: [c++, "{objects}", -o, "{out}"]
      expect: ../scripts/corpus/json.out
  - name: routes
    files: [../corpus/programs/routes.ll]
    program:
      link: [../scripts/corpus/link-rust.sh, "{objects}", -o, "{out}"]
      expect: ../scripts/corpus/routes.out

pipelines:
  - name: O2
    passes: [O2]
  - name: O3
    passes: [O3]
  - name: llvm-O2 # without the vectorisers, which O3 has no match for
    command: [opt, -S, "-passes=default<O2>", -vectorize-loops=false, -vectorize-slp=false, "{in}", -o, "{out}"]

codegen: {llc: [llc, -O2]}
timeout: 10m

# The programs check behaviour here.
check: false

# The limit on run_instructions needs a hardware counter or valgrind.
gate:
  code_bytes: 0.1%
  data_bytes: 0.5%
  run_time: 5%
  run_instructions: 0.2%
