# CPython's bytecode compiler, on its own library. On Debian: apt install python3
#
#   optbench run examples/python/optbench.yaml
#
# To track CPython itself, run "{repo}/python" and add its `build`.
workloads:
  - name: library
    sources: ["/usr/lib/python3.*/*.py"]
pipelines:
  - name: cpython
    command: [python3, -I, -S, "{config}/bytecode.py", "{in}"]
    output: table
  - name: without-asserts
    command: [python3, -I, -S, -O, "{config}/bytecode.py", "{in}"]
    output: table
gate:
  instructions: 0.1%
  code_bytes: 0.1%
  metrics: [{name: stack_slots, limit: 1%}]
