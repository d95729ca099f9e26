// The Python child and the pipe to it. hosts/link.py describes the messages.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const PROTOCOL = "1";
const FOLDER = dirname(fileURLToPath(import.meta.url));
const DEADLINE_MS = Number(process.env.ONCUE_DEADLINE_MS) || 10_000;
const LONGEST_INLINE = 4096;

/** Runs one of the server's calls. The signal fires when nobody waits for its value any more. */
export type Perform = (name: string, args: unknown[], signal: () => AbortSignal) => unknown;

/** The engine works, and declines this request. */
export class Refusal extends Error {}

interface Pending {
	perform: Perform;
	resolve(result: unknown): void;
	reject(error: Error): void;
	timer?: NodeJS.Timeout;
}

class Child {
	failure?: Error;
	private readonly process: ChildProcessWithoutNullStreams;
	private readonly pending = new Map<number, Pending>();
	private readonly ended = new AbortController();
	private requests = 0;
	private unread = "";
	private stderr = "";

	constructor(module: string) {
		const { python } = JSON.parse(readFileSync(join(FOLDER, "engine.json"), "utf8"));
		this.process = spawn(python, ["-I", "-m", module, FOLDER, PROTOCOL], { windowsHide: true });
		const { stdin, stdout, stderr } = this.process;
		this.process.on("error", (error) => this.stop(error.message));
		this.process.on("close", (code, signal) => this.stop(this.stderr || `it ended with ${signal ?? code}`));
		stdin.on("error", () => {});
		stderr.setEncoding("utf8").on("data", (text) => (this.stderr = (this.stderr + text).slice(-1000)));
		stdout.setEncoding("utf8").on("data", (text) => this.read(text));
		// Only a pending request's timer may keep the host alive, or print mode would never exit.
		// In Bun, which OpenCode runs on, stdin has no `unref` and needs none.
		for (const handle of [this.process, stdin, stdout, stderr]) (handle as Socket).unref?.();
	}

	request(fields: object, perform: Perform): Promise<unknown> {
		return new Promise((resolve, reject) => {
			const id = ++this.requests;
			const pending = { perform, resolve, reject };
			this.write({ ...fields, id });
			this.pending.set(id, pending);
			this.arm(pending);
		});
	}

	/** The server ends by itself once it has written its journal. */
	close(): void {
		this.process.stdin.end();
		this.abandon(new Refusal("oncue: the session has ended."));
	}

	stop(why: string): void {
		this.process.kill("SIGKILL");
		this.abandon(new Error(why.trim()));
	}

	private abandon(error: Error): void {
		this.failure ??= error;
		this.ended.abort();
		for (const pending of this.pending.values()) {
			clearTimeout(pending.timer);
			pending.reject(this.failure);
		}
		this.pending.clear();
	}

	private arm(pending: Pending): void {
		clearTimeout(pending.timer);
		if (!this.failure) pending.timer = setTimeout(() => this.stop(`no answer in ${DEADLINE_MS} ms`), DEADLINE_MS);
	}

	private write(message: object): void {
		const inline: Record<string, unknown> = {};
		const attached: Record<string, number> = {};
		const texts: string[] = [];
		for (const [field, value] of Object.entries(message)) {
			if (typeof value === "string" && value.length > LONGEST_INLINE) {
				attached[field] = value.length;
				texts.push(value);
			} else inline[field] = value;
		}
		this.process.stdin.write(`${JSON.stringify({ ...inline, attached })}\n`);
		for (const text of texts) this.process.stdin.write(text, "utf16le");
	}

	// Not readline, which also splits on U+2028.
	private read(text: string): void {
		const lines = text.split("\n");
		lines[0] = this.unread + lines[0];
		this.unread = lines.pop() ?? "";
		for (const line of lines) this.receive(line).catch((error) => this.stop(String(error)));
	}

	private async receive(line: string): Promise<void> {
		const message = JSON.parse(line);
		const pending = this.pending.get(message.id);
		if (!pending) return;
		if ("error" in message) return this.stop(message.error);
		if ("alive" in message) return this.arm(pending);
		// A person may take as long as they like.
		clearTimeout(pending.timer);
		if ("call" in message) {
			const value = pending.perform(message.call, message.args, () => this.ended.signal);
			if (message.ask) this.write({ answer: message.ask, value: await value });
			return this.arm(pending);
		}
		this.pending.delete(message.id);
		if ("refusal" in message) pending.reject(new Refusal(message.refusal));
		else pending.resolve(message.result ?? undefined);
	}
}

export class Engine {
	private child?: Child;
	private broken = false;
	private readonly module: string;

	constructor(module: string) {
		this.module = module;
	}

	/** Python then starts while the host does. A failure shows with the first request. */
	warmUp(): void {
		try {
			this.running();
		} catch {}
	}

	/** Restarts the engine once. After that has failed, each request gets one fresh try. */
	async request(fields: object, perform: Perform): Promise<unknown> {
		for (let tries = this.broken ? 1 : 2; ; tries--) {
			try {
				const result = await this.running().request(fields, perform);
				this.broken = false;
				return result;
			} catch (error) {
				if (error instanceof Refusal) throw error;
				this.broken = tries === 1;
				if (this.broken) throw error;
			}
		}
	}

	close(): void {
		this.child?.close();
	}

	private running(): Child {
		if (!this.child || this.child.failure) this.child = new Child(this.module);
		return this.child;
	}
}
