repo:
  namespace: minifr
  api: v2.0
