// A worker thread for one count, so that the tokenizer's tables go when it ends.
import { parentPort, workerData } from 'node:worker_threads'
import { countEach } from '../core/base/text/token-counts.ts'

parentPort?.postMessage(await countEach(workerData))
