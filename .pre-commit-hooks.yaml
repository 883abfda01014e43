# irsight spreads the files over the cores itself, hence `require_serial`.
- id: irsight
  name: irsight
  description: Report errors and redundant code in compiler IR.
  entry: irsight check
  language: python
  files: \.(ll|bril|jitir|v8bc|jdump)$
  require_serial: true

- id: irsight-fix
  name: irsight --fix
  description: Remove redundant code from compiler IR, and report what is left.
  entry: irsight check --fix
  language: python
  files: \.(ll|bril|jitir|v8bc|jdump)$
  require_serial: true
