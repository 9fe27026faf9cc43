name: Stand-in for hashicorp/setup-terraform
description: Puts the lab's Terraform on the PATH.
inputs:
  terraform_wrapper:
    description: There is never a wrapper.
runs:
  using: composite
  steps:
    - shell: bash
      run: echo "$TERRAFORM_BIN" >> "$GITHUB_PATH"
