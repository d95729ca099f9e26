// Requests to the engine on behalf of every session in one folder, and what happens when there is no engine to ask.
import { isMainThread } from "node:worker_threads";
import type { PluginInput } from "@opencode-ai/plugin";
import { Engine, Refusal } from "./engine.ts";
import { anyExcluded, hasRuleFolder, real } from "./fallback.ts";

const FIX = "Run `oncue doctor` in a shell for the fix, or start OpenCode with ONCUE_OFF=1 to work without rules.";
const TOAST_MS = 10_000;

type Level = "info" | "warning" | "error";

/** As `Outcome` in hosts/portable/caller.py. */
export interface Reply {
	refusal?: string;
	context?: string;
	command?: string | null;
	prompt?: string | null;
	texts?: string[];
	notice?: [string, Level];
}

export class Client {
	readonly engine = new Engine("oncue.hosts.opencode");
	private readonly host: PluginInput;
	private readonly agentDir = real(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
	private readonly parents = new Map<string, string | undefined>();
	private down = false;
	private closed = false;

	constructor(host: PluginInput) {
		this.host = host;
	}

	/** For an event that may go ahead unjudged, once the user has been told. */
	consult(session: string, request: string, fields = {}): Promise<Reply> {
		return this.send(session, request, fields).catch((error) => {
			this.report(error);
			return {};
		});
	}

	/** For a call that a guard might forbid. */
	clear(session: string, fields: object): Promise<Reply> {
		return this.send(session, "call", fields).catch((error) => {
			const why = this.report(error);
			const isHarmless = !(error instanceof Refusal) && !hasRuleFolder(this.host.directory, this.agentDir);
			return isHarmless ? {} : { refusal: `Blocked, because the rules cannot be checked. ${why}` };
		});
	}

	/** The texts, without the excluded files that OpenCode has put in them. Throws rather than let one through. */
	async screen(session: string, texts: string[]): Promise<string[]> {
		const paths = texts.flatMap((text) => [...text.matchAll(/^Instructions from: (.+)$/gm)].map((found) => found[1]));
		if (!paths.length) return texts;
		try {
			return (await this.send(session, "screen", { texts, paths })).texts ?? texts;
		} catch (error) {
			const why = this.report(error as Error);
			if (!(error instanceof Refusal) && !anyExcluded(paths, this.agentDir)) return texts;
			throw new Error(`Not sent, because it might carry a file that you excluded. ${why}`);
		}
	}

	close(): void {
		this.closed = true;
		this.engine.close();
	}

	notify(message: string, variant: Level, delay = 0): void {
		// The terminal interface runs plugins in a worker, and a print would tear its screen.
		if (isMainThread) console.error(message);
		const body = { message, variant, duration: TOAST_MS };
		setTimeout(() => this.host.client.tui.showToast({ body }).catch(() => {}), delay).unref();
	}

	private async send(id: string, request: string, fields: object): Promise<Reply> {
		const session = await this.rootOf(id);
		const common = { request, session, agent: session === id ? "" : id, folder: this.host.directory };
		const reply = (await this.engine.request({ ...common, ...fields }, () => {})) as Reply;
		this.down = false;
		if (reply.notice) this.notify(...reply.notice);
		return reply;
	}

	/** A subagent is a session of its own, with a parent. */
	async rootOf(id: string): Promise<string> {
		if (!this.parents.has(id)) this.parents.set(id, (await this.host.client.session.get({ path: { id } })).data?.parentID);
		const parent = this.parents.get(id);
		return parent ? this.rootOf(parent) : id;
	}

	private report(error: Error): string {
		const cause = error.message.split("\n").at(-1)?.replace(/\p{Cc}/gu, " ");
		const why = error instanceof Refusal ? error.message : `oncue's engine is not working (${cause}). ${FIX}`;
		// A request that the host's own exit cuts short is no fault.
		if (!this.down && !this.closed) this.notify(why, "error");
		this.down = !(error instanceof Refusal);
		return why;
	}
}
