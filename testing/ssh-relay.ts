import { once } from 'node:events'
import { connect, createServer, type Server, type Socket } from 'node:net'

/** Listens on a free port of the loopback address, and returns it. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = server.address()
  if (typeof address !== 'object' || !address) throw new Error('The server has no port.')
  return address.port
}

/** The network between a laptop and its server: as slow and as unreliable as a test wants it. */
export class Relay implements AsyncDisposable {
  /** Milliseconds added to each round trip. */
  roundTrip = 0
  /** While set, new connections are dropped at once. */
  isDown = false
  readonly #sockets = new Set<Socket>()
  readonly #server = createServer({ noDelay: true, allowHalfOpen: true })

  /** Returns the port that leads to `target`. */
  open(target: number): Promise<number> {
    this.#server.on('connection', (near) => {
      if (this.isDown) return void near.destroy()
      const far = connect({ host: '127.0.0.1', port: target, noDelay: true, allowHalfOpen: true })
      this.#forward(near, far)
      this.#forward(far, near)
    })
    return listenOnLoopback(this.#server)
  }

  /** Breaks every connection. What is still under way never arrives. */
  cut(): void {
    for (const socket of this.#sockets) socket.destroy()
  }

  #forward(from: Socket, to: Socket): void {
    let sent = Promise.resolve()
    const later = (send: () => void) => {
      const due = this.roundTrip && new Promise((done) => setTimeout(done, this.roundTrip / 2))
      sent = Promise.all([sent, due]).then(send)
    }
    this.#sockets.add(from)
    from
      .on('data', (data) => later(() => to.write(data)))
      .on('end', () => later(() => to.end()))
      .on('error', () => later(() => to.destroy()))
      .on('close', () => this.#sockets.delete(from))
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.cut()
    await new Promise((resolve) => this.#server.close(resolve))
  }
}
