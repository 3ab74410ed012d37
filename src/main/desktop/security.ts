import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session } from 'electron';
import { PACKAGE_ROOT } from '../engine/installation';
import { isInside } from '../engine/is-inside';

export const PAGE_ORIGIN = 'app://kernelscope';

const PAGE_FOLDER = join(PACKAGE_ROOT, 'out', 'renderer');

// Monaco and ECharts style their elements inline. No script is ever inline or evaluated.
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

/** The page has a scheme of its own because a `file:` page may read any other file. */
export function registerScheme(): void {
  const privileges = { standard: true, secure: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges }]);
}

async function servePage({ url }: Request): Promise<Response> {
  const path = join(PAGE_FOLDER, decodeURIComponent(new URL(url).pathname));
  const body = isInside(PAGE_FOLDER, path) && (await readFile(path).catch(() => undefined));
  if (!body) return new Response(null, { status: 404 });
  const headers = {
    'content-type': MEDIA_TYPES[extname(path)] ?? 'application/octet-stream',
    'content-security-policy': CONTENT_POLICY,
    'x-content-type-options': 'nosniff',
  };
  return new Response(body, { headers });
}

export function lockDown(): void {
  protocol.handle('app', servePage);
  const pages = session.defaultSession;
  pages.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  pages.setPermissionCheckHandler(() => false);
  // The spell checker would download its dictionaries.
  pages.setSpellCheckerLanguages([]);
  pages.on('will-download', (event) => event.preventDefault());
  pages.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(`${PAGE_ORIGIN}/`) }),
  );
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}
