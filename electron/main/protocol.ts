import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { app, protocol } from 'electron'
import { contains } from '../core/base/paths.ts'

const SCHEME = 'satchel'
const PAGE_FOLDER = path.join(import.meta.dirname, '../renderer')

const devServer = app.isPackaged ? undefined : process.env.SATCHEL_DEV_SERVER
export const PAGE_URL = devServer ?? `${SCHEME}://app/`

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

export function servePage(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url)
    if (pathname === '/') return page()
    const file = path.join(PAGE_FOLDER, pathname)
    const type = CONTENT_TYPES[path.extname(file)]
    const data =
      type && contains(PAGE_FOLDER, file) && (await readFile(file).catch(() => undefined))
    return data
      ? new Response(data, { headers: { 'content-type': type } })
      : new Response(null, { status: 404 })
  })
}

/** The page can reach no network. The nonce lets our own components add their styles. */
async function page(): Promise<Response> {
  const nonce = randomUUID()
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "font-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ]
  const html = await readFile(path.join(PAGE_FOLDER, 'index.html'), 'utf8')
  return new Response(html.replaceAll('CSP_NONCE', nonce), {
    headers: { 'content-type': 'text/html', 'content-security-policy': policy.join('; ') },
  })
}
