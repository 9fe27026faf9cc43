// Asks a provider binary for plans over Terraform's plugin protocol, version 5 or 6.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Client, credentials } from "@grpc/grpc-js";
import { decode, encode, ExtData } from "@msgpack/msgpack";
import protobuf from "protobufjs";

export const UNKNOWN = new ExtData(0, new Uint8Array(1));

// Only the fields that are used here. The numbers are the protocol's.
const { root: messages } = protobuf.parse(`
  syntax = "proto3";
  message Packed { bytes data = 1; }
  message Problem { int32 severity = 1; string summary = 2; }
  message Step { string name = 1; }
  message Path { repeated Step steps = 1; }
  message Configure { Packed config = 2; }
  message ConfigureAnswer { repeated Problem problems = 1; }
  message PlanResourceChange { string type = 1; Packed prior = 2; Packed proposed = 3; Packed config = 4; }
  message PlanResourceChangeAnswer { Packed planned = 1; repeated Path replace = 2; repeated Problem problems = 4; bool legacy = 5; }
`);

// A plugin refuses to start without this public constant.
const HANDSHAKE = {
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "5,6",
};

const pack = (value) => ({ data: encode(value) });
const errorIn = ({ problems }) => problems.find(({ severity }) => severity === 1)?.summary;

export class Plugin {
  #child;
  #client;
  #protocol;
  /** How often a made-up value has crashed or hung the provider. */
  restarts = 0;
  /** By type, whether the provider has said that it uses the legacy type system. */
  legacy = new Map();

  constructor(binary, { env, config }) {
    Object.assign(this, { binary, env, config });
  }

  async start() {
    const env = { ...HANDSHAKE, GOGC: "400", TF_LOG_SDK: "off", TF_LOG_PROVIDER: "off", ...this.env };
    this.#child = spawn(this.binary, { env, stdio: ["ignore", "pipe", "ignore"] });
    const { value: line } = await createInterface(this.#child.stdout)[Symbol.asyncIterator]().next();
    if (line === undefined) throw new Error(`${this.binary} ended before it named its socket.`);
    const [, protocol, , socket] = line.split("|");
    this.#protocol = protocol;
    this.#client = new Client(`unix:${socket}`, credentials.createInsecure());
    const error = errorIn(await this.#call("Configure", { config: pack(this.config) }, 120));
    if (error) throw new Error(`${this.binary} refused its configuration: ${error}`);
  }

  stop() {
    this.#client?.close();
    this.#child?.kill("SIGKILL");
  }

  #call(method, request, seconds) {
    const write = (value) => Buffer.from(messages.lookupType(method).encode(value).finish());
    const read = (bytes) => messages.lookupType(`${method}Answer`).decode(bytes);
    const name = method === "Configure" && this.#protocol === "6" ? "ConfigureProvider" : method;
    const path = `/tfplugin${this.#protocol}.Provider/${name}`;
    const options = { deadline: Date.now() + seconds * 1000 };
    return new Promise((resolve, reject) => {
      this.#client.makeUnaryRequest(path, write, read, request, options, (error, answer) =>
        error ? reject(error) : resolve(answer),
      );
    });
  }

  /** The plan, or undefined if the provider refuses the values, crashes or hangs. */
  async plan(type, prior, config) {
    const proposed = prior && "id" in prior ? { ...config, id: prior.id } : config;
    const request = { type, prior: pack(prior), proposed: pack(proposed), config: pack(config) };
    const answer = await this.#call("PlanResourceChange", request, 10).catch(() => undefined);
    if (answer === undefined) {
      this.restarts += 1;
      this.stop();
      await this.start();
    }
    if (answer) this.legacy.set(type, answer.legacy || this.legacy.get(type) === true);
    if (answer === undefined || errorIn(answer) !== undefined) return undefined;
    const replace = answer.replace.map(({ steps }) => steps.flatMap(({ name }) => name || []).join("."));
    return { planned: answer.planned && decode(answer.planned.data), replace };
  }
}
