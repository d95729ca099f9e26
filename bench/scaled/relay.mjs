// Takes one request a line, hands it to a host's installed bridge, and answers with the time and all that came back.
import { createInterface } from "node:readline";

const output = [];

/** Stands in for a part of the host. Calls that `known` does not answer are only kept as output. */
export function recording(known = {}) {
	return new Proxy(known, { get: (_, name) => known[name] ?? ((...args) => void output.push([name, ...args])) });
}

export async function relay(send) {
	for await (const line of createInterface({ input: process.stdin })) {
		const request = JSON.parse(line);
		const start = performance.now();
		const reply = await send(request);
		const milliseconds = performance.now() - start;
		console.log(JSON.stringify([milliseconds, JSON.stringify({ reply, calls: output.splice(0) })]));
	}
}
