paths:
  "**":
    ignore:
      # GitHub has this key, and actionlint 1.7.12 does not know it yet.
      - 'unexpected key "queue" for "concurrency" section'
