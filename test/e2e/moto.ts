import { spawn } from "node:child_process";
import { onTestFinished } from "vitest";
import { inLab } from "./lab.ts";

/** Starts the AWS emulator on a free port of loopback, for the length of one test, and gives its URL. */
export function startMoto() {
  const moto = spawn(inLab("moto", "bin", "moto_server"), ["-H", "127.0.0.1", "-p", "0"], { env: {} });
  onTestFinished(() => void moto.kill());
  return new Promise((resolve, reject) => {
    let log = "";
    moto.stdout.resume();
    moto.stderr.setEncoding("utf8").on("data", (text) => {
      const url = /Running on (http:\/\/127\.0\.0\.1:\d+)\s/.exec((log += text))?.[1];
      if (url) resolve(url);
    });
    moto.on("error", reject).on("exit", () => reject(new Error(`moto stopped:\n${log}`)));
  });
}

export async function dynamoDb(url, operation, body) {
  const headers = {
    "content-type": "application/x-amz-json-1.0",
    "x-amz-target": `DynamoDB_20120810.${operation}`,
    // moto picks the service and the region from this, and checks no signature.
    authorization: "AWS4-HMAC-SHA256 Credential=test/20240101/us-east-1/dynamodb/aws4_request",
  };
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
