name: Stand-in for actions/download-artifact
description: Copies artifacts from the folder $ARTIFACTS. As in the original, a single one gets no folder of its own.
inputs:
  name:
    description: One artifact, which must exist.
  pattern:
    description: A glob for any number of artifacts.
  path:
    description: Where they go.
  run-id:
    description: All runs share one folder.
  github-token:
    description: Not needed.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        WANTED: ${{ inputs.name || inputs.pattern }}
        TARGET: ${{ inputs.path }}
      run: |
        shopt -s nullglob
        found=("$ARTIFACTS"/$WANTED)
        mkdir -p "$TARGET"
        case ${#found[@]} in
          0) ;;
          1) cp -r "${found[0]}/." "$TARGET" ;;
          *) cp -r "${found[@]}" "$TARGET" ;;
        esac
