// oncue's bridge for OpenCode. It forwards events to the Python engine and applies the replies; it decides nothing.
// `oncue install opencode` copies it here and upgrades keep it current, so edits to the copy are lost.
import type { Hooks, Plugin, PluginInput } from "@opencode-ai/plugin";
import { Client } from "./client.ts";
import { contextPart, history, ruleTexts, tokensUsed, typedParts } from "./messages.ts";

type Content = { type: string; text?: string };
type Prompt = NonNullable<Parameters<PluginInput["client"]["session"]["prompt"]>[0]["body"]>;

export const oncue: Plugin = async (host) => {
	if (process.env.ONCUE_OFF === "1") return {};
	const client = new Client(host);
	client.engine.warmUp();
	return { ...followPrompts(host, client), ...followTools(client), dispose: async () => client.close() };
};

function followPrompts(host: PluginInput, client: Client): Hooks {
	const seen = new Set<string>();
	// The sessions whose next message is oncue's, and no prompt of the user's.
	const own = new Set<string>();
	const say = async (id: string, text: string, body: Omit<Prompt, "parts">) => {
		own.add(id);
		const parts = [{ type: "text" as const, synthetic: true, text }];
		await host.client.session.prompt({ path: { id }, body: { ...body, parts } }).catch(() => own.delete(id));
	};
	return {
		async event({ event }) {
			if (event.type !== "session.idle") return;
			const id = event.properties.sessionID;
			const last = (await host.client.session.messages({ path: { id }, query: { limit: 1 } })).data?.at(-1);
			// An abort leaves an error on the reply, or leaves it unfinished.
			if (last?.info.role !== "assistant" || last.info.error || last.info.finish !== "stop") return void client.consult(id, "cancel");
			if (last.info.summary || (await client.rootOf(id)) !== id) return;
			const { refusal } = await client.consult(id, "stop", { text: typedParts(last.parts).map((part) => part.text).join("\n") });
			const { mode: agent, providerID, modelID } = last.info;
			if (refusal) void say(id, refusal, { agent, model: { providerID, modelID } });
		},
		async "chat.message"({ sessionID: id }, { message, parts }) {
			if (own.delete(id)) return;
			const typed = typedParts(parts);
			// A fork starts with messages that the engine has no record of.
			const past = seen.has(id) ? undefined : history((await host.client.session.messages({ path: { id } })).data ?? []);
			seen.add(id);
			const text = typed.map((part) => part.text).join("\n");
			const model = `${message.model.providerID}/${message.model.modelID}`;
			const { refusal, prompt, context } = await client.consult(id, "prompt", { text, model, past });
			if (refusal) {
				// Late enough to replace OpenCode's own report of the stopped prompt, which gives no reason.
				client.notify(refusal, "info", 500);
				throw new Error(refusal);
			}
			if (typeof prompt === "string") {
				for (const [index, part] of typed.entries()) Object.assign(part, index ? { ignored: true } : { text: prompt });
			}
			if (context) parts.push(contextPart(message, parts, context));
		},
		async "experimental.chat.messages.transform"(_, { messages }) {
			const fields = { context: ruleTexts(messages), size: messages.length, tokens: tokensUsed(messages) };
			if (messages.length) await client.consult(messages[0].info.sessionID, "turn", fields);
		},
		async "experimental.chat.system.transform"({ sessionID }, { system }) {
			if (sessionID) Object.assign(system, await client.screen(sessionID, system));
		},
		async "chat.params"({ sessionID, model, agent, message }) {
			// Titles and summaries may come from another model.
			if (agent === message.agent) await client.consult(sessionID, "window", { tokens: model.limit.context });
		},
		async "experimental.session.compacting"({ sessionID }) {
			await client.consult(sessionID, "compaction");
		},
		// In mid-run no prompt follows compaction, so the lost text goes in a message that starts no turn.
		async "experimental.compaction.autocontinue"({ sessionID: id, message: { agent, model } }) {
			const { context: text } = await client.consult(id, "restore");
			if (text) await say(id, text, { noReply: true, agent, model });
		},
	};
}

function followTools(client: Client): Hooks {
	return {
		async "tool.execute.before"({ tool, sessionID }, { args }) {
			const { refusal, command } = await client.clear(sessionID, { tool, input: args });
			if (refusal) throw new Error(refusal);
			if (typeof command === "string") args.command = command;
		},
		async "tool.execute.after"({ tool, sessionID, args }, result) {
			// An MCP tool's result still has that protocol's shape here.
			const { content, isError } = (result ?? {}) as { content?: Content[]; isError?: boolean };
			if (tool === "read") [result.output] = await client.screen(sessionID, [result.output]);
			const text = content?.map((part) => part.text ?? "").join("\n") ?? result?.output ?? "";
			const failed = tool === "bash" ? result.metadata.exit !== 0 : Boolean(isError);
			const { context } = await client.consult(sessionID, "result", { tool, input: args, text, failed, carries: Boolean(result) });
			if (context && content) content.push({ type: "text", text: context });
			else if (context) result.output += `\n\n${context}`;
		},
	};
}
