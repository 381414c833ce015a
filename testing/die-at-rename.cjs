// Preloaded into the command line: kills it just before rename number DIE_AT_RENAME.
const fs = require('node:fs')

const { renameSync } = fs
let renames = 0
fs.renameSync = (...args) => {
  renames += 1
  if (renames === Number(process.env.DIE_AT_RENAME)) process.kill(process.pid, 'SIGKILL')
  renameSync(...args)
}
