- id: sycl-analyzer
  name: sycl-analyzer
  description: Finds SYCL device-code and USM hazards. Built from source with cargo on first use.
  language: rust
  entry: sycl-analyzer check --force-exclude
  files: &sources (?i)\.(cpp|cc|cxx|c\+\+|c|sycl|h|hh|hpp|hxx|inl|inc|ipp|tpp)$
  # One process reads the shared headers once, and uses every core itself.
  require_serial: true

- id: sycl-analyzer-system
  name: sycl-analyzer
  description: The same, with the sycl-analyzer that is on PATH.
  language: system
  entry: sycl-analyzer check --force-exclude
  files: *sources
  require_serial: true
