// Drives the E2B double with the vendor's own client, through every request
// that our client makes. E2B_API_URL and E2B_SANDBOX_URL name the double.
import assert from "node:assert/strict";
import { AuthenticationError, CommandExitError, NotFoundError, Sandbox, SandboxNotFoundError } from "e2b";

for (const name of ["E2B_API_URL", "E2B_SANDBOX_URL"]) {
  assert.match(process.env[name] ?? "", /^http:\/\/127\.0\.0\.1:/, `${name} must name the double`);
}

await assert.rejects(Sandbox.create("base", { apiKey: "e2b_" + "1".repeat(40), timeoutMs: 1000 }), AuthenticationError);

const box = await Sandbox.create("base", {
  timeoutMs: 600_000,
  metadata: { humanishRun: "run-1" },
  allowInternetAccess: true,
  network: { allowPublicTraffic: false },
});
const info = await box.getInfo();
assert.deepEqual([info.state, info.cpuCount, info.memoryMB, info.metadata], ["running", 2, 2048, { humanishRun: "run-1" }]);

await box.files.write("/tmp/new/greeting.txt", "grüß dich\n");
const read = await box.commands.run("cat /tmp/new/greeting.txt; echo $WORD >&2", { envs: { WORD: "aside" } });
assert.deepEqual([read.exitCode, read.stdout, read.stderr], [0, "grüß dich\n", "aside\n"]);
await assert.rejects(box.commands.run("exit 3"), (error) => error instanceof CommandExitError && error.exitCode === 3);

const reader = await box.commands.run("read line; echo got $line", { background: true, stdin: true });
await box.commands.sendStdin(reader.pid, "input\n");
assert.equal((await reader.wait()).stdout, "got input\n");

const left = await box.commands.run("read line; echo again $line", { background: true, stdin: true });
await left.disconnect();
const resumed = await box.commands.connect(left.pid);
await box.commands.sendStdin(left.pid, "input\n");
assert.equal((await resumed.wait()).stdout, "again input\n");
await assert.rejects(box.commands.connect(left.pid), NotFoundError);

await box.updateNetwork({ allowInternetAccess: false });

assert.equal(await Sandbox.kill(box.sandboxId), true);
assert.equal(await Sandbox.kill(box.sandboxId), false);
await assert.rejects(Sandbox.getInfo(box.sandboxId), SandboxNotFoundError);
console.log("the official client agrees");
