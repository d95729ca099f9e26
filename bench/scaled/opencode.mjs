// The client of OpenCode's bridge, in a session that has no parent.
import { recording, relay } from "./relay.mjs";

const { Client } = await import(`${process.argv[2]}/client.ts`);
const client = new Client({ directory: process.cwd(), client: { session: { get: async () => ({}) } } });
client.notify = recording().notify;

await relay(({ request, ...fields }) => client.send("present", request, fields));
client.engine.close();
