// Times requests through the installed bridge's own pipe, beside a plain loop over the same patterns.
import { readFileSync } from "node:fs";
import { connect } from "./bridge.mjs";

const { bridge, requests, patterns } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { engine, send } = await connect(bridge);
const compiled = patterns.map(({ contains, regex }) => (regex ? new RegExp(regex) : contains.toLowerCase()));

function loop(text) {
	const lower = text.toLowerCase();
	return compiled.filter((pattern) => (typeof pattern === "string" ? lower.includes(pattern) : pattern.test(text)));
}

async function timed(work) {
	const start = performance.now();
	const result = await work();
	return [performance.now() - start, result];
}

await send(0, { request: "input", text: "", source: "interactive" });
const rows = [];
for (const [turn, request] of requests.entries()) {
	const [ours, reply] = await timed(() => send(turn, request));
	const [theirs, hits] = patterns.length ? await timed(() => loop(request.result)) : [0, []];
	rows.push({ ours, theirs, ourHits: reply?.append?.length ?? 0, theirHits: hits.length, blocked: !!reply?.block });
}
const status = readFileSync(`/proc/${engine.child.process.pid}/status`, "utf8");
console.log(JSON.stringify({ rows, peakMegabytes: Number(status.match(/VmHWM:\s*(\d+)/)[1]) / 1024 }));
engine.close();
