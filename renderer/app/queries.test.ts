import { expect, test, vi } from 'vitest'
import { answerTo, presumeAnswer, untilLoaded, watchQuery } from './queries.ts'

test('the last Library is shown even if the server is found to be down first', async () => {
  const problem = { code: 'disconnected', message: 'Not connected.', hint: '' }
  const call = async () => JSON.stringify({ ok: false, problem })
  vi.stubGlobal('window', { satchel: { call } })
  watchQuery('library.list', undefined)
  await untilLoaded()
  expect(answerTo('library.list', undefined)).toMatchObject({
    problem: { code: 'disconnected', message: 'This cannot be shown without the connection.' },
  })

  presumeAnswer('library.list', undefined, { ok: true, value: [] })
  expect(answerTo('library.list', undefined)).toEqual({ ok: true, value: [] })
})
