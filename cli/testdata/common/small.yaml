workloads:
  - name: small
    files: [small.ll]
pipelines:
  - name: O0
    passes: [O0]
  - name: dce
    passes: [dce]
