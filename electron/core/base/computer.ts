/** Set for a Satchel that is run from another computer, and so for its workers too. */
export const FAR_VARIABLE = 'SATCHEL_IS_FAR'

/** For a message about the home's computer, which is not "this" one to a user who is far away. */
export function homeComputer(): string {
  return process.env[FAR_VARIABLE] ? "Hermes' computer" : 'this computer'
}
