// Files that exist to hold a login. Carried files, such as `.env`, never get this far.
import { nameOf } from '../base/paths.ts'
import { PRIVATE_KEY } from '../library/copy.ts'
import type { FolderFile } from '../store/folder-changes.ts'

const BY_NAME =
  /^(?:[._]netrc|\.(?:envrc|git-credentials|pgpass|pypirc)|cookies\.txt|(?:credentials|\.?secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?|(?!example|sample|template).+\.env|.+\.(?:p12|pfx))$/i
/** Each has a name, and what tells a login from other files of that name. */
const BY_CONTENT = [
  [/^\.(?:npmrc|yarnrc(?:\.yml)?)$/i, /(?:auth(?:token)?|password) *[=:] *(?!["']?\$)\S/i],
  [/(?:token|auth|secret|credential).*\.json$/i, /"(?:\w+_token|token|client_secret)": *"[^"$<]/],
  [/\.(?:json|pem|key)$/i, /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\\n|\s)+[\w+/]{40}/],
] as const

export function isCredentialFile({ path, data }: FolderFile): boolean {
  const name = nameOf(path)
  return (
    BY_NAME.test(name) ||
    PRIVATE_KEY.test(data.toString('latin1', 0, 64)) ||
    BY_CONTENT.some(([names, login]) => names.test(name) && login.test(data.toString('latin1')))
  )
}
