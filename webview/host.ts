/** The panel's connection to the extension host, and its persisted route. */
import { createRpcChannel, type RpcCaller } from '../src/common/rpc';
import type { HostApi, PanelEvents, PanelQueries, Route } from '../src/protocol/panel';

const vscode = acquireVsCodeApi<Route>();
const changeTarget = new EventTarget();

const events: PanelEvents = { notifyChange: () => void changeTarget.dispatchEvent(new Event('changed')) };

/** Calls a method of `HostApi`. */
export const { call: callHost } = createRpcChannel<HostApi>(events, {
  post: (data) => vscode.postMessage(data),
  on: (listener) => window.addEventListener('message', (event) => listener(event.data)),
});

/** Calls a method of `PanelQueries` in the model's worker, through the extension host. */
export const queryModel = ((name, ...args) => callHost('queryModel', name, args)) as RpcCaller<PanelQueries>;

export function onHostChange(listener: () => void): void {
  changeTarget.addEventListener('changed', listener);
}

export function loadRoute(): Route {
  return vscode.getState() ?? { view: 'overview' };
}

export function saveRoute(route: Route): void {
  vscode.setState(route);
}
