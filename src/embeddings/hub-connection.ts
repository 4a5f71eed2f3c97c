/** The network policy of downloads: the proxy, the trusted certificates, and retries. */
import { setTimeout as sleep } from 'node:timers/promises';
import { getCACertificates } from 'node:tls';
import { t } from '@vscode/l10n';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, ProxyAgent, type Dispatcher, type Response } from 'undici';
import { Refusal } from '../common/refusal';

const PROXY_PROTOCOLS = ['http:', 'https:', 'socks5:', 'socks:'];
/** The time without any data after which a request fails, and is retried. */
const IDLE_TIMEOUT_MS = 60_000;
const MAX_CONSECUTIVE_FAILURES = 5;
const INITIAL_BACKOFF_MS = 500;
/** A longer `Retry-After` fails the download, whose message then states the delay. */
const MAX_RETRY_AFTER_MS = 300_000;
const PERMANENT_ERROR_CODE = /CERT|UNABLE_TO_VERIFY|^(?:ENOSPC|EDQUOT|EACCES|EROFS)$/;

/** The editor's `http` settings. */
export interface NetworkSettings {
  /** If absent, the standard proxy environment variables apply. */
  proxy?: string;
  /** Whether the operating system's certificates are trusted besides those of Node.js. The default is true. */
  trustsSystemCertificates?: boolean;
}

export function createDispatcher(hubUrl: string, settings: NetworkSettings): Dispatcher {
  const { proxy = getProxyForUrl(hubUrl), trustsSystemCertificates = true } = settings;
  const tls = {
    ca: [...getCACertificates('default'), ...(trustsSystemCertificates ? getCACertificates('system') : [])],
  };
  const timeouts = { headersTimeout: IDLE_TIMEOUT_MS, bodyTimeout: IDLE_TIMEOUT_MS };
  if (!proxy) return new Agent({ ...timeouts, connect: tls });
  // The messages omit the URL, which can contain a password.
  const url = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
  if (!url)
    throw new Refusal(t('The proxy’s address is not a valid URL. Correct https_proxy, or http.proxy in the editor.'));
  if (!PROXY_PROTOCOLS.includes(url.protocol))
    throw new Refusal(
      t('The proxy’s scheme “{0}” is not supported. Use an http, https or socks5 proxy.', url.protocol.slice(0, -1)),
    );
  // Without `proxyTunnel`, undici sends CONNECT only for an https endpoint.
  return new ProxyAgent({ ...timeouts, uri: url.href, proxyTunnel: true, requestTls: tls, proxyTls: tls });
}

/** `Retry-After` is a number of seconds or a date (RFC 9110, section 10.2.3). Returns 0 if it is absent or invalid. */
function parseRetryAfterMs(value: string): number {
  return Math.max((/^\d+$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now()) || 0, 0);
}

export class HttpError extends Error {
  readonly status: number;
  readonly retryAfterMs: number;

  constructor({ status, headers }: Response) {
    const retryAfterMs = parseRetryAfterMs(headers.get('retry-after') ?? '');
    super(
      retryAfterMs > 0
        ? t('HTTP {0}, and the server asks to wait {1} seconds', status, Math.ceil(retryAfterMs / 1000))
        : `HTTP ${status}`,
    );
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

function isTransientError(error: unknown): boolean {
  if (error instanceof HttpError)
    return (error.status >= 500 || [408, 429].includes(error.status)) && error.retryAfterMs <= MAX_RETRY_AFTER_MS;
  const { code = '' } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return !(error instanceof Refusal) && !PERMANENT_ERROR_CODE.test(code);
}

/**
 * Retries `action` after a transient error, with exponential back-off.
 *
 * @param getProgress a failure does not count if this value has reached a new maximum
 */
export async function retryWithBackoff<T>(
  action: () => Promise<T>,
  signal: AbortSignal | undefined,
  getProgress = (): number => 0,
): Promise<T> {
  let maxProgress = getProgress();
  let failureCount = 0;
  for (;;) {
    try {
      return await action();
    } catch (error) {
      signal?.throwIfAborted();
      const progress = getProgress();
      failureCount = progress > maxProgress ? 0 : failureCount + 1;
      maxProgress = Math.max(maxProgress, progress);
      if (failureCount === MAX_CONSECUTIVE_FAILURES || !isTransientError(error)) throw error;
      const backoffMs = failureCount === 0 ? 0 : INITIAL_BACKOFF_MS * 2 ** (failureCount - 1);
      await sleep(Math.max(backoffMs, error instanceof HttpError ? error.retryAfterMs : 0), undefined, { signal });
    }
  }
}
