/** Bidirectional RPC with a worker thread or a webview. */
import { createBirpc } from 'birpc';

/** Calls a method of `Api` by name. */
export type RpcCaller<Api> = <Name extends keyof Api>(
  methodName: Name,
  ...args: Api[Name] extends (...args: infer Args) => unknown ? Args : never
) => Promise<Api[Name] extends (...args: never[]) => infer Result ? Awaited<Result> : never>;

export interface RpcPort {
  post(message: unknown): void;
  on(listener: (message: unknown) => void): void;
}

export interface RpcChannel<Remote> {
  call: RpcCaller<Remote>;
  /** Calls a method without waiting for a response. */
  notify: RpcCaller<Remote>;
  /** Rejects all pending and later calls with `reason`. */
  close(reason: Error): void;
}

/** birpc stores a thrown error in `e`. It is sent as a plain object, because cloning an `Error` drops `remedy`. */
type BirpcMessage = { e?: { message: string; remedy?: unknown } };

/**
 * @param localApi the object whose non-inherited methods the remote side may call. If it is a promise, incoming calls
 * wait for it, and reject if it rejects.
 */
export function createRpcChannel<Remote>(localApi: object | Promise<object>, port: RpcPort): RpcChannel<Remote> {
  let closeReason: Error | undefined;
  const dispatchCall = async (methodName: string, args: unknown[]): Promise<unknown> => {
    const api = (await localApi) as Record<string, (...args: unknown[]) => unknown>;
    if (!Object.hasOwn(api, methodName)) throw new Error(`Unknown RPC method "${methodName}".`);
    return api[methodName](...args);
  };
  const rpc = createBirpc<Record<string, (...args: unknown[]) => never>>(
    {},
    {
      ...port,
      timeout: -1,
      resolver:
        (methodName) =>
        (...args: unknown[]) =>
          dispatchCall(methodName, args),
      serialize: ({ e, ...rest }: BirpcMessage) => ({ ...rest, e: e && { message: e.message, remedy: e.remedy } }),
      deserialize: ({ e, ...rest }: BirpcMessage) => ({ ...rest, e: e && Object.assign(new Error(e.message), e) }),
    },
  );
  return {
    call: (methodName, ...args) => (closeReason ? Promise.reject(closeReason) : rpc.$call(String(methodName), ...args)),
    notify: (methodName, ...args) => rpc.$callEvent(String(methodName), ...args) as never,
    close(reason) {
      closeReason ??= reason;
      rpc.$close(closeReason);
    },
  };
}

/** Adapts a `Worker` or `parentPort` to an `RpcPort`. */
export function createThreadPort(thread: {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (message: unknown) => void): unknown;
}): RpcPort {
  return { post: (message) => thread.postMessage(message), on: (listener) => void thread.on('message', listener) };
}
