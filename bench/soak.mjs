// Sends each step's request through the installed bridge's own pipe, and kills the engine where a step says so.
import { readFileSync } from "node:fs";
import { connect } from "./bridge.mjs";

const { bridge, steps } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { engine, send } = await connect(bridge);
const counts = { guardedBlocked: 0, guardedAllowed: 0, harmlessBlocked: 0, harmlessAllowed: 0, unanswered: 0, kills: 0 };

function killEngine(again) {
	const child = engine.child?.process;
	if (child?.kill("SIGKILL")) counts.kills++;
	if (again) child?.once("close", () => setImmediate(killEngine));
}

const start = performance.now();
for (const [turn, { guarded, request, kill, delay }] of steps.entries()) {
	if (kill === "before" || kill === "twice") killEngine(kill === "twice");
	const reply = send(turn, { ticket: `request ${turn}`, ...request });
	if (kill === "during") {
		// A timer is too coarse: most requests are answered within its first tick.
		for (const end = performance.now() + delay; performance.now() < end; );
		killEngine();
	}
	try {
		counts[`${guarded ? "guarded" : "harmless"}${(await reply)?.block ? "Blocked" : "Allowed"}`]++;
	} catch (error) {
		if (!error.message.includes("SIGKILL")) throw error;
		counts.unanswered++;
	}
}
console.log(JSON.stringify({ ...counts, seconds: (performance.now() - start) / 1000 }));
engine.close();
