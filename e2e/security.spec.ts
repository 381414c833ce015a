// Electron's security checklist, by its numbers. The fuses are checked with the packaged app.
import { skill } from '../testing/files.ts'
import { serve } from '../testing/server.ts'
import { expect, test } from './app.ts'

test('2-4, 6, 8-10, 18, 20: the page is sandboxed, on its own scheme, and has only the bridge', async ({
  launch,
}) => {
  const { page, electron } = await launch()
  expect(
    await electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    ),
  ).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
  })
  await page.getByRole('navigation').waitFor()
  expect([
    page.url(),
    await page.evaluate('typeof require + typeof process'),
    await page.evaluate('Object.keys(satchel)'),
  ]).toEqual(['satchel://app/', 'undefinedundefined', ['call', 'subscribe', 'pathOf', 'platform']])
})

test("1, 5, 7, 11-14: a skill's text stays text, and the page gets no permission, network, window or navigation", async ({
  box,
  launch,
}) => {
  let requests = 0
  await using server = await serve((_, response) => response.end(String((requests += 1))))
  const markup = '<img src=x onerror="document.title=1">'
  box.edit({ 'a/SKILL.md': skill('a', `${markup}\n\n![pixel](${server.url}/p.png)\n`) })
  const { page, electron } = await launch({ expectedErrors: /Content Security Policy/ })
  await expect(page.getByRole('article')).toContainText(markup)
  const outcomes = await page.evaluate(async (url) => {
    document.body.append(
      Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }),
    )
    const results = [
      await Notification.requestPermission(),
      await fetch(url).catch(() => 'refused'),
      window.open(url),
      document.title,
    ]
    location.href = url
    await new Promise((resolve) => setTimeout(resolve, 300))
    return [...results, location.href]
  }, server.url)
  expect([outcomes, requests, electron.windows().length]).toEqual([
    ['denied', 'refused', null, 'Satchel', 'satchel://app/'],
    0,
    1,
  ])
})

test('15, 17: input is validated, only web links open, and no other page is answered', async ({
  launch,
}) => {
  const { page, electron } = await launch()
  await page.getByRole('navigation').waitFor()
  for (const [channel, input] of [
    ['library.read', { directory: 1 }],
    ['app.openLink', { url: 'file:///' }],
    ['constructor', {}],
  ])
    expect(
      await page.evaluate(`satchel.call(...${JSON.stringify([channel, input, 't'])})`),
    ).toContain('"bad-input"')

  const answer = await electron.evaluate(async ({ app, BrowserWindow }) => {
    const other = new BrowserWindow({
      show: false,
      webPreferences: { preload: `${app.getAppPath()}/dist/preload/preload.cjs` },
    })
    await other.loadURL('data:text/html,other')
    return other.webContents.executeJavaScript('satchel.call("app.session", undefined, "t")')
  })
  expect(answer).toContain('The request was refused')
})
