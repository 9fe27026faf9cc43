name: Stand-in for actions/upload-artifact
description: Keeps one file in the folder $ARTIFACTS/NAME.
inputs:
  name:
    description: The artifact's name.
  path:
    description: The file.
  overwrite:
    description: Whether an artifact of this name is replaced. Otherwise it is an error.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FILE: ${{ inputs.path }}
        OVERWRITE: ${{ inputs.overwrite }}
      run: |
        if [[ $OVERWRITE == true ]]; then rm -rf "${ARTIFACTS:?}/$NAME"; fi
        mkdir "$ARTIFACTS/$NAME"
        cp "$FILE" "$ARTIFACTS/$NAME"
