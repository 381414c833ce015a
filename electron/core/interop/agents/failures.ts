import { SatchelError } from '../../base/errors.ts'
import { asFields, asText } from '../../base/text/json.ts'
import { redactAndTruncate } from '../../base/text/quoting.ts'
import { causeOf } from '../exchange.ts'
import type { Contact } from './card.ts'

/** Runs one exchange with a peer, and puts whatever goes wrong into plain words. */
export async function explaining<T>(
  contact: Contact,
  cancel: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const { name, exchange, token = '' } = contact
  try {
    return await exchange.within(work())
  } catch (error) {
    cancel?.throwIfAborted()
    if (error instanceof SatchelError) throw error
    const { failure, status = 0 } = exchange
    if (!failure && (status === 401 || status === 403))
      throw new SatchelError(
        'no-access',
        `${name} refused access (${status}).`,
        'Add the peer again with a token that it accepts.',
      )
    const cause =
      failure ??
      (status >= 400
        ? `answered with the status ${status}`
        : `sent a malformed reply: ${redactAndTruncate(causeOf(error), [token])}`)
    throw new SatchelError('network', `${name} ${cause}.`, `Check that it runs at ${contact.url}.`)
  }
}

export function failedAt(
  { name, token = '' }: Contact,
  said: unknown,
  hint = 'Check the skill and its arguments.',
): SatchelError {
  const text = asText(said) ?? asText(asFields(said).message) ?? JSON.stringify(said)
  return new SatchelError(
    'program-failed',
    `${name} reports an error: ${redactAndTruncate(text, [token])}.`,
    hint,
  )
}
