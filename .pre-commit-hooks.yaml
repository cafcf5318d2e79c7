- id: samewise
  name: behaviour is unchanged
  description: Fails if the staged Python code behaves differently from HEAD.
  entry: samewise diff --git HEAD --staged
  args: [--partial]
  language: python
  types: [python]
  pass_filenames: false
  require_serial: true
