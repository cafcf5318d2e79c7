name: samewise
description: Shows how a pull request changes the behaviour of Python code.
inputs:
  base:
    description: The commit to compare with. The checkout needs the history back to it.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  python:
    description: The interpreter or virtual environment that has the project's packages.
    default: python
  options:
    description: More options or paths for `samewise diff`, separated by spaces.
    default: ""
  fail-on:
    description: The results that fail the step, of `differs` and `incomplete`.
    default: differs
  comment:
    description: Whether to post the report on the pull request. It needs the permission to write pull requests.
    default: "false"
outputs:
  result:
    description: "`alike`, `differs` or `incomplete`."
    value: ${{ steps.diff.outputs.result }}
runs:
  using: composite
  # Inputs reach the scripts as variables, so that no branch name is ever read as code.
  steps:
    - name: Install samewise, apart from the project's packages
      shell: bash
      run: |
        python -m venv "$RUNNER_TEMP/samewise"
        "$RUNNER_TEMP/samewise/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Compare
      id: diff
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PYTHON: ${{ inputs.python }}
        OPTIONS: ${{ inputs.options }}
      run: |
        read -ra options <<< "$OPTIONS"
        report="$RUNNER_TEMP/samewise.md"
        status=0
        "$RUNNER_TEMP/samewise/bin/samewise" diff "--git=$BASE...HEAD" --python "$PYTHON" --markdown "${options[@]}" > "$report" || status=$?
        # An error has the status of an incomplete comparison, but leaves no report.
        [ -s "$report" ] || exit "$status"
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        results=(alike differs incomplete)
        echo "result=${results[$status]}" >> "$GITHUB_OUTPUT"
    - name: Comment
      if: inputs.comment == 'true' && github.event.pull_request
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/samewise.md"
    - name: Decide
      shell: bash
      env:
        RESULT: ${{ steps.diff.outputs.result }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        if [[ "$FAIL_ON" == *"$RESULT"* ]]; then
          echo "::error::samewise: $RESULT. The job's summary has the report."
          exit 1
        fi
