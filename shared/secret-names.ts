/** How the name of a setting, variable or flag that holds a secret ends. History's hashes depend on it. */
export const SECRET_NAME_PATTERN = String.raw`[\w-]{0,60}(?:key|token|secret|pass(?:word|wd|phrase)?|auth(?:orization)?|cookie|credentials?|[_-]pat|[_-]pwd)`

const SECRET_NAME = new RegExp(`^${SECRET_NAME_PATTERN}(?:[_-](?:id|value|\\d+))?$`, 'i')
const PASSWORD_NAME =
  /(?:passw(?:or)?d|pass_?(?:phrase|code)|pwd|(?:^|_|db|pg)(?:pass|pw|pin|pincode))(?:_?\d+|_(?:value|hash|b(?:ase)?64|prod|dev|test|admin|root|ro|rw))?$/

export function isPasswordName(name: string): boolean {
  return PASSWORD_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_').toLowerCase())
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name)
}
