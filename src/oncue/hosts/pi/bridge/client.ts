// Requests to the engine on behalf of one session, and what happens when there is no engine to ask.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Engine, type Perform, Refusal } from "./engine.ts";
import { anyExcluded, hasRuleFolder } from "./fallback.ts";
import { notify, operations, type Unsaved } from "./operations.ts";

const AGENT_DIR = join(fileURLToPath(import.meta.url), "../../..");
const CLOSING_MS = 3000;
const FIX = "Run `oncue doctor` in a shell for the fix, or start Pi with ONCUE_OFF=1 to work without rules.";

export class Client {
	/** Goes up whenever the conversation may have changed under the server. */
	turn = 0;
	readonly unsaved: Unsaved = {};
	readonly engine = new Engine("oncue.hosts.pi");
	extraOperations = {};
	private readonly pi: ExtensionAPI;
	private wanted: string[] = [];
	private tickets = 0;
	private off = false;
	private down = false;
	private sendsExcluded = false;

	constructor(pi: ExtensionAPI) {
		this.pi = pi;
	}

	/** Whether any rule listens to a request that is otherwise not worth making. */
	wants(request: string): boolean {
		return this.wanted.includes(request);
	}

	/** For an event that may go ahead unjudged, once the user has been told. */
	async consult<Reply>(ctx: ExtensionContext, request: string, fields = {}, otherwise?: () => Promise<Reply | undefined>) {
		try {
			if (!this.off) return await this.send<Reply>(ctx, request, fields);
		} catch (error) {
			if (error instanceof Refusal) notify(ctx, error.message, "error");
			else if (!ctx.signal?.aborted) this.reportDown(ctx, error);
		}
		return otherwise?.();
	}

	/** With no engine to apply the exclusions: whether a prompt must be held back, once any person has been asked. */
	async mayLeak(ctx: ExtensionContext, files: { path: string }[]): Promise<boolean> {
		if (this.sendsExcluded || !anyExcluded(files.map(({ path }) => path), AGENT_DIR)) return false;
		const why = "oncue cannot apply your exclusions, so the prompt would carry a file that you excluded.";
		this.sendsExcluded = ctx.hasUI && (await ctx.ui.confirm("oncue: send excluded files in this session?", why));
		if (!this.sendsExcluded) notify(ctx, `${why} It was not sent.`, "error");
		return !this.sendsExcluded;
	}

	/** For an action that a guard might forbid. With no verdict, `refuse` gives the reply. */
	async clear<Reply>(ctx: ExtensionContext, request: string, fields: object, refuse: (why: string) => Reply) {
		try {
			return await this.send<Reply>(ctx, request, fields);
		} catch (error) {
			if (ctx.signal?.aborted) return refuse("Cancelled.");
			if (error instanceof Refusal) return refuse(error.message);
			const why = this.reportDown(ctx, error);
			if (this.off) return undefined;
			if (ctx.hasUI && (await ctx.ui.confirm("oncue: go on without rules for this session?", why))) {
				this.off = true;
				ctx.ui.setStatus("oncue", "oncue: off");
				return undefined;
			}
			return refuse(`Blocked, because the rules cannot be checked. ${why}`);
		}
	}

	/** For work that the server does: it may take long, ends only when the server says so, and throws if it fails. */
	perform(ctx: ExtensionContext, request: string, fields: object, ownOperations = {}): Promise<unknown> {
		const perform: Perform = (name, args, ended) => {
			const want = (requests: string[]) => (this.wanted = requests);
			const all = { ...operations(this.pi, ctx, this.unsaved, ended), want, ...this.extraOperations, ...ownOperations };
			return Reflect.apply(Reflect.get(all, name), undefined, args);
		};
		const common = {
			request,
			turn: this.turn,
			mode: ctx.mode,
			cwd: ctx.cwd,
			session: ctx.sessionManager.getSessionId(),
			file: ctx.sessionManager.getSessionFile(),
			trusted: ctx.isProjectTrusted(),
			model: ctx.model ? `${ctx.model.provider}/${ctx.model.id}` : "",
			afterFailure: this.down,
			wanted: this.wanted,
		};
		return this.engine.request({ ...common, ...fields }, perform);
	}

	/** The journal is written after each reply. One more answer shows that it is complete before Pi exits. */
	async close(ctx: ExtensionContext): Promise<void> {
		const patience = new Promise((resolve) => setTimeout(resolve, CLOSING_MS).unref());
		if (!this.off && !this.down) await Promise.race([this.perform(ctx, "ping", {}).catch(() => {}), patience]);
		this.engine.close();
	}

	private async send<Reply>(ctx: ExtensionContext, request: string, fields: object): Promise<Reply | undefined> {
		if (this.off) return undefined;
		const ticket = `request ${++this.tickets}`;
		const cancel = () => void this.perform(ctx, "cancel", { call: ticket }).catch(() => {});
		const reply = await unlessAborted(this.perform(ctx, request, { ...fields, ticket, aborted: ctx.signal?.aborted ?? false }), ctx.signal, cancel);
		this.down = false;
		return reply as Reply | undefined;
	}

	private reportDown(ctx: ExtensionContext, error: unknown): string {
		const cause = (error as Error).message.split("\n").at(-1)?.replace(/\p{Cc}/gu, " ");
		const why = `oncue's engine is not working (${cause}). ${FIX}`;
		// A bot answers to the rules of other projects too.
		this.off ||= !hasRuleFolder(ctx.cwd, AGENT_DIR) && !existsSync(join(ctx.cwd, "BOT.md"));
		if (!this.down) notify(ctx, why, this.off ? "warning" : "error");
		if (!this.off) ctx.ui.setStatus("oncue", "oncue: not working");
		this.down = true;
		return why;
	}
}

/** Pi waits for a handler before it aborts, so a hung engine would hold up Escape. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined, cancel: () => void): Promise<T> {
	if (!signal) return work;
	return new Promise((resolve, reject) => {
		const abort = () => {
			cancel();
			reject(new Error("cancelled"));
		};
		signal.addEventListener("abort", abort);
		work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
	});
}
