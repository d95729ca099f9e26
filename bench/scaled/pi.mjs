// The client of Pi's bridge, over Pi's own session manager. The person is there, and dismisses every dialog.
import { recording, relay } from "./relay.mjs";

const [bridge, piPackage, conversation] = process.argv.slice(2);
const { SessionManager } = await import(`${piPackage}/dist/core/session-manager.js`);
const { Client } = await import(`${bridge}/client.ts`);

const client = new Client(recording({ getActiveTools: () => [], getAllTools: () => [] }));
client.extraOperations = { offer: recording().offer };
const ctx = {
	mode: "rpc",
	hasUI: true,
	ui: recording(),
	cwd: process.cwd(),
	model: { provider: "fake", id: "plain" },
	sessionManager: SessionManager.open(conversation),
	isProjectTrusted: () => true,
	getContextUsage: () => undefined,
};

await relay(({ request, newTurn, ...fields }) => {
	if (newTurn) client.turn++;
	return client.perform(ctx, request, { ticket: "bench", aborted: false, ...fields });
});
await client.close(ctx);
