// cmd.exe reads a script in the console's code page, which garbles a path such as C:\Users\José.

/** Folders that hold the user's name, the innermost first. */
const FOLDER_VARIABLES = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE']

/** A .cmd file that runs the app `program` as Node on `script`, and passes its arguments on. */
export function batchScript(
  remark: string,
  [program, script]: readonly [program: string, script: string],
  env: NodeJS.ProcessEnv,
): string {
  const paths = [
    `set "SATCHEL_PROGRAM=${spell(program, env)}"`,
    `set "SATCHEL_SCRIPT=${spell(script, env)}"`,
  ]
  const lines = [
    '@echo off',
    `rem ${remark}`,
    'setlocal DisableDelayedExpansion',
    'set ELECTRON_RUN_AS_NODE=1',
    ...(/\P{ASCII}/u.test(paths.join('')) ? readAsUtf8(paths) : paths),
    '"%SATCHEL_PROGRAM%" "%SATCHEL_SCRIPT%" %*',
  ]
  return `${lines.join('\r\n')}\r\n`
}

/** The value of a variable is Unicode, whatever the code page. */
function spell(file: string, env: NodeJS.ProcessEnv): string {
  const escape = (text: string): string => text.replaceAll('%', '%%')
  for (const name of FOLDER_VARIABLES) {
    const folder = env[name]
    if (folder && /\P{ASCII}/u.test(folder) && file.startsWith(`${folder}\\`))
      return `%${name}%${escape(file.slice(folder.length))}`
  }
  return escape(file)
}

/** The code page belongs to the user's console, so it is put back. chcp would eat piped input. */
function readAsUtf8(lines: readonly string[]): string[] {
  return [
    `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "SATCHEL_CODE_PAGE=%%p"`,
    'chcp 65001 <nul >nul',
    ...lines,
    'chcp %SATCHEL_CODE_PAGE% <nul >nul',
  ]
}
