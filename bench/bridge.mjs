// The installed Pi bridge's own pipe, with no Pi around it: a session in print mode whose conversation is empty.
const session = { mode: "print", cwd: process.cwd(), session: "bench", trusted: true, model: "a/b" };
const common = { ...session, afterFailure: false, aborted: false, wanted: [], ticket: "bench" };
const perform = (name) => (name === "history" ? { context: [], earlier: [] } : undefined);

export async function connect(bridge) {
	const { Engine } = await import(`${bridge}/engine.ts`);
	const engine = new Engine("oncue.hosts.pi");
	return { engine, send: (turn, request) => engine.request({ ...common, turn, ...request }, perform) };
}
