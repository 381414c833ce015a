import { expect, test } from 'vitest'
import { mask } from '../../store/masking.ts'
import { masked, secretsOf, unmasked } from './secrets.ts'

const WEBHOOKS = [
  'https://hooks.slack.com/services/T0/B0/abc',
  'https://discord.com/api/webhooks/12/a-b',
  'https://discordapp.com/api/v10/webhooks/12/a-b?wait=true',
  'https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/c/d',
  'https://outlook.office.com/webhook/a@b/IncomingWebhook/c/d',
  'https://prod-1.westus.logic.azure.com:443/workflows/a/triggers/manual/paths/invoke?sv=1.0&sig=b',
  'https://hooks.zapier.com/hooks/catch/1/abc/',
  'https://mcp.zapier.com/api/mcp/s/abc/mcp',
  'https://hook.eu1.make.com/abc',
  'https://maker.ifttt.com/trigger/a/with/key/b',
  'https://chat.googleapis.com/v1/spaces/A/messages?key=b&token=c',
  'https://api.telegram.org/bot1:abc/sendMessage',
  'https://open.feishu.cn/open-apis/bot/v2/hook/abc',
  'https://chat.example.com/hooks/abc',
  'https://n8n.example.com/webhook/abc',
  'https://abc.m.pipedream.net',
]

test.for(WEBHOOKS)('%s is a secret wherever it stands', (url) => {
  const places = [{ url }, { env: { TARGET: url } }, { args: [url] }, { args: [`--to=${url}`] }]
  expect(places.map(secretsOf)).toEqual(places.map(() => [url]))
})

test('a masked webhook still shows its host', () => {
  expect(masked({ url: WEBHOOKS[0] }).url).toMatch(/^https:\/\/hooks\.slack\.com\/‹[^/]+›$/)
})

test.for([
  [{ env: { DB_PASSWORD: 'a' } }, 'a'],
  [{ env: { PGPASSWORD: 1 } }, '1'],
  [{ env: { DB_PW: 'none' } }, 'none'],
  [{ env: { smtpPass: '--x' } }, '--x'],
  [{ env: { API_KEY: 'abc' } }, 'abc'],
  [{ env: { ALERT_WEBHOOK: 'https://example.com/a' } }, 'https://example.com/a'],
  [{ headers: { Authorization: 'Bearer ab' } }, 'ab'],
  [{ args: ['--password', 12] }, '12'],
  [{ args: ['--pwd', 'a b'] }, 'a b'],
  [{ args: ['--db-pass=a,b&c d'] }, 'a,b&c d'],
  [{ args: ['-e', 'MYSQL_PASS=ab'] }, 'ab'],
  [{ args: ['--header', 'X-Api-Key: ab'] }, 'ab'],
  [{ args: ['-u', 'root', '-p', 'ab'] }, 'ab'],
  [{ args: ['-uroot', '-pab'] }, 'ab'],
  [{ args: ['--user', 'me:ab'] }, 'ab'],
  [{ args: ['-c', 'serve --password ab --port 1'] }, 'ab'],
  [{ args: ['-c', 'PGPASSWORD=ab serve; exit'] }, 'ab'],
  [{ args: ['me/ab@db:1521/x'] }, 'ab'],
  [{ args: ['postgres://me:a@db/x'] }, 'a'],
  [{ args: ['postgres://me:*a/b@db/x'] }, '*a/b'],
  [{ args: ['redis://:token@db'] }, 'token'],
  [{ args: ['me:ab@tcp(db:3306)/x'] }, 'ab'],
  [{ args: ['jdbc:oracle:thin:me/ab@db:1521/x'] }, 'ab'],
  [{ args: ['jdbc:mysql://db/x?user=me&password=ab&ssl=1'] }, 'ab'],
  [{ args: ['host=db password=ab dbname=x'] }, 'ab'],
  [{ env: { DB: 'Server=db;User Id=me;Password=a b;Encrypt=true' } }, 'a b'],
  [{ env: { DB: 'Pwd={a;b};Server=db' } }, '{a;b}'],
  [{ env: { DBS: '[{"user": "me", "password": "ab"}]' } }, 'ab'],
  [{ url: 'https://me:ab@example.com/mcp' }, 'ab'],
  [{ args: ['https://example.com/s/Zj4YTk3YzEtOWQyZS00YjFh/sse'] }, 'Zj4YTk3YzEtOWQyZS00YjFh'],
] as const)('%j has the secret %j', ([definition, secret]) => {
  expect(secretsOf(definition)).toEqual([secret])
  expect(secretsOf(masked(definition))).toEqual([])
})

test('a mask is filled in again exactly, and a piece of one is refused', () => {
  const definition = { args: [WEBHOOKS[0], 'Server=db;Pwd=$&;'] }
  expect(unmasked(masked(definition), definition)).toEqual(definition)
  expect(() => unmasked({ args: ['‹secret-0123'] }, definition)).toThrow('piece of a hidden secret')
})

test.for([
  { env: { USE_AUTH: 'no', BYPASS: '1', PASSWORD_FILE: '/run/pw', PWD: '/srv', DB_PASSWORD: '' } },
  { env: { WEBHOOK_PORT: '80', ASK_PASSWORD: 'true', DB_PASSWORD: '${env:DB_PASSWORD}' } },
  { args: ['run', '-u', '1000:1000', '-p', '8080:80', '--password', '--verbose'] },
  {
    args: ['run', '-u', 'node', '-p', '8080', '-U', '-p', '3.12', '--user', 'bob', '-port', '5432'],
  },
  { env: { MAX_TOKEN: '500', DOCS: 'https://docs.example.com/api/webhooks/mcp' } },
  { args: ['-p', 'some-package', 'http://localhost:8080/@scope/name', 'C:\\Users\\me@home'] },
  { args: ['https://github.com/acme/hooks/tree/0123456789abcdef0123456789abcdef01234567'] },
  { args: ['mcp/server@sha256:0123', 'https://mcp.zapier.com/api/mcp/mcp'] },
  { url: 'https://mcp.example.com/v1/sse?region=eu' },
])('%j has none', (definition) => {
  expect(secretsOf(definition)).toEqual([])
})

test('History masks a config as every release has, since undo compares the hashes', () => {
  const config = (key: string) =>
    `env: {API_KEY: ${key}, DB_PASSWORD: ab, DB_PW: abcd, TARGET: "${WEBHOOKS[0]}"}\n`
  expect(String(mask(Buffer.from(config('abcd'))))).toBe(config('‹secret-49248e3def45›'))
})
