import { expect, test } from 'vitest'
import { batchScript } from './batch-script.ts'

const JOSE = { USERPROFILE: 'C:\\Users\\José', LOCALAPPDATA: 'C:\\Users\\José\\AppData\\Local' }
const scriptFor = (folder: string) =>
  batchScript('Ours.', [`${folder}\\Satchel.exe`, `${folder}\\cli.cjs`], JOSE)

test("a user's name reaches cmd through a variable, so the script is ASCII", () => {
  const script = scriptFor('C:\\Users\\José\\AppData\\Local\\100%')
  expect(script).toContain('=%LOCALAPPDATA%\\100%%\\Satchel.exe"')
  expect(script).not.toMatch(/\P{ASCII}|chcp/u)
})

test('any other such path is read as UTF-8, and the code page is put back before the command', () => {
  expect(scriptFor('C:\\Users\\Josée')).toMatch(
    /chcp 65001.*\r\n.*=C:\\Users\\Josée\\Satchel\.exe"\r\n.*\r\nchcp %SATCHEL_CODE_PAGE%.*\r\n.* %\*\r\n$/,
  )
})
