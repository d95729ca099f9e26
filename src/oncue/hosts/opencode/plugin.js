// Written by `oncue install opencode`.
// OpenCode skips a plugin that fails to load without a word, so this one loads the bridge itself.
export async function oncue(host) {
	if (process.env.ONCUE_OFF === "1") return {};
	try {
		return await (await import("@BRIDGE@")).oncue(host);
	} catch (error) {
		const why = `oncue's bridge cannot be loaded (${error.message}), so this call is blocked.`;
		const fix = "Run `oncue install opencode`, or start OpenCode with ONCUE_OFF=1 to work without rules.";
		return { "tool.execute.before": () => Promise.reject(new Error(`${why} ${fix}`)) };
	}
}
