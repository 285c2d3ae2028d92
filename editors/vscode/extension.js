// Starts `lakespec lsp` for the first folder of the workspace.
"use strict";

const path = require("node:path");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const settings = workspace.getConfiguration("lakespec");
  const root = workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!root) {
    window.showInformationMessage("Open the project's folder, so that Lakespec can check its specs.");
    return;
  }
  const environment = settings.get("environment");
  const args = ["lsp", "--project", path.resolve(root, settings.get("project")), ...(environment ? ["--env", environment] : [])];
  // Node starts a .cmd file only through a shell, which splits at spaces.
  const shell = process.platform === "win32";
  const quoted = (word) => (shell ? `"${word}"` : word);
  client = new LanguageClient(
    "lakespec",
    "Lakespec",
    { command: quoted(settings.get("path")), args: args.map(quoted), options: { cwd: root, shell } },
    { documentSelector: [{ scheme: "file", language: "lake" }] },
  );
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`\`${settings.get("path")} lsp\` did not start. Put Lakespec on the PATH, or set lakespec.path.`);
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  await deactivate();
  await start();
}

async function activate(context) {
  context.subscriptions.push(
    commands.registerCommand("lakespec.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("lakespec") && restart()),
  );
  await start();
}

module.exports = { activate, deactivate };
