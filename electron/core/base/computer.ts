/** Set for a Satchel that is run from another computer, and so for its workers too. */
export const FAR_VARIABLE = 'SATCHEL_IS_FAR'

/** For a message about the home's computer, which is not "this" one to a user who is far away. */
export function homeComputer(): string {
  return process.env[FAR_VARIABLE] ? "Hermes' computer" : 'this computer'
}

/** For a path that was not found, which a user who is far away may have on their own computer. */
export function pathHint(): string {
  return process.env[FAR_VARIABLE]
    ? `Check the path. It was looked for on ${homeComputer()}, not on yours.`
    : 'Check the path.'
}
