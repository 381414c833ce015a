/** How the name of a setting, variable or flag that holds a secret ends. */
export const SECRET_NAME_PATTERN = String.raw`[\w-]{0,60}(?:key|token|secret|pass(?:word|wd|phrase)?|auth(?:orization)?|cookie|credentials?|[_-]pat|[_-]pwd)`

const SECRET_NAME = new RegExp(`^${SECRET_NAME_PATTERN}(?:[_-](?:id|value|\\d+))?$`, 'i')

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name)
}
