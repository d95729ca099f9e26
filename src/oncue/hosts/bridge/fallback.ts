// The two questions that a bridge answers itself, when the engine is not there to ask. Both err towards yes.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

// The settings file may adopt another tool's guards.
const SIGNS_OF_RULES = [".pi/context", ".agents/context", ".agents/oncue.toml"];
const INSTALLED = new Set([".git", "node_modules", "site-packages"]);
const MOST_FOLDERS = 20_000;

export function hasRuleFolder(cwd: string, agentDir: string): boolean {
	const folders = [join(agentDir, "context"), join(homedir(), ".agents/context")];
	let top: string | undefined;
	for (let folder = cwd, last = ""; folder !== last; last = folder, folder = dirname(folder)) {
		folders.push(...SIGNS_OF_RULES.map((name) => join(folder, name)));
		if (existsSync(join(folder, ".git"))) top ??= folder;
	}
	return folders.some((folder) => existsSync(folder)) || hasRulesBelow(top ?? cwd);
}

function hasRulesBelow(top: string): boolean {
	const folders = [top];
	for (const folder of folders) {
		if (folders.length > MOST_FOLDERS || SIGNS_OF_RULES.some((name) => existsSync(join(folder, name)))) return true;
		try {
			for (const entry of readdirSync(folder, { withFileTypes: true })) {
				if (entry.isDirectory() && !INSTALLED.has(entry.name)) folders.push(join(folder, entry.name));
			}
		} catch {
			// The engine could read no rule in there either.
		}
	}
	return false;
}

export function anyExcluded(paths: string[], agentDir: string): boolean {
	try {
		// `trim` also removes a byte order mark.
		const saved = JSON.parse(readFileSync(join(agentDir, "context-control.json"), "utf8").trim() || "{}");
		const excluded = new Set((saved.disabledPaths ?? []).map(real));
		return paths.some((path) => excluded.has(real(path)));
	} catch (error) {
		return (error as NodeJS.ErrnoException).code !== "ENOENT";
	}
}

export function real(typed: string): string {
	const path = typed.replace(/^~(?=\/)/, homedir);
	return existsSync(path) ? realpathSync(path) : resolve(path);
}
