import protobuf from "protobufjs/minimal.js";

/** The numbers of `Plan.backend` and `Backend.workspace` in Terraform's `planfile.proto`. */
const BACKEND = 13;
const WORKSPACE = 3;

function fieldOf(message: Uint8Array | undefined, field: number): Uint8Array | undefined {
  const reader = new protobuf.Reader(message ?? new Uint8Array());
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if (tag >>> 3 === field) return reader.bytes();
    reader.skipType(tag & 7);
  }
  return undefined;
}

/** The workspace that the `tfplan` inside a binary plan names. Its JSON leaves that out. */
export function workspaceIn(tfplan: Uint8Array | undefined): string | undefined {
  const name = fieldOf(fieldOf(tfplan, BACKEND), WORKSPACE);
  return name && new TextDecoder().decode(name);
}
