process.on('exit', () => process.stderr.write(`maxRSS ${process.resourceUsage().maxRSS}\n`))
