import { z } from 'zod'
import {
  ENGINE_CALLS,
  SHELL_CALLS,
  type Channel,
  type Handlers,
  type Input,
} from '../../shared/ipc.ts'
import { SatchelError } from '../core/base/errors.ts'

const CALLS: { [C in Channel]: { input: z.ZodType<Input<C>> } } = {
  ...SHELL_CALLS,
  ...ENGINE_CALLS,
}

/** Calls a handler once its input has been validated: types do not survive the trip from the page. */
// oxlint-disable-next-line no-unnecessary-type-parameters -- C ties the schema to its handler
export async function dispatch<Channels extends Channel, C extends Channels, Context>(
  handlers: Handlers<Channels, Context>,
  channel: C,
  input: unknown,
  context: Context,
): Promise<unknown> {
  const parsed = CALLS[channel].input.safeParse(input)
  if (parsed.success) return handlers[channel](parsed.data, context)
  throw new SatchelError(
    'bad-input',
    `Invalid input for ${channel}.`,
    z.prettifyError(parsed.error),
  )
}
