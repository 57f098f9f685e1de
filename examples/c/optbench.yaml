# GCC against clang, on three of the stb libraries. On Debian: apt install gcc clang libstb-dev
#
#   optbench run examples/c/optbench.yaml
#   optbench compare --pipelines gcc,clang
#
# For code of your own, `optbench collect --as source` makes the corpus and prints such a config.
workloads:
  - name: stb
    sources: ["/usr/include/stb/stb_{image,sprintf,truetype}.h"]
pipelines:
  - name: gcc
    command: [gcc, -O2, -c, -xc, -DSTB_IMAGE_IMPLEMENTATION, -DSTB_SPRINTF_IMPLEMENTATION, -DSTB_TRUETYPE_IMPLEMENTATION, "{in}", -o, "{out}"]
    output: object
  - name: clang
    command: [clang, -O2, -c, -xc, -DSTB_IMAGE_IMPLEMENTATION, -DSTB_SPRINTF_IMPLEMENTATION, -DSTB_TRUETYPE_IMPLEMENTATION, "{in}", -o, "{out}"]
    output: object
gate:
  code_bytes: 0.1%
  data_bytes: 0.5%
  function: {metric: code_bytes, growth: 10%, at_least: 32}
