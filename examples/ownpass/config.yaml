# Shows what mul-to-shift adds to O1.
workloads:
  - name: example
    files: [scale.ll]
pipelines:
  - name: O1
    passes: [O1]
  - name: mine
    passes: [O1, mul-to-shift]
