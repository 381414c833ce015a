// Records the samples of the rtk hook from the real tools, which must all be on PATH:
// node scripts/recording/record.ts
import { spawnSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import type { RtkSample } from '../../shared/rtk.ts'
import { writeFiles, type Files } from '../../testing/files.ts'
import { ROOT } from '../setup/paths.ts'
import { GO, LARGE, many, PYTHON, RUST, SCRIPT } from './projects.ts'

interface Scene {
  readonly files: Files
  readonly command: string
  readonly title: string
  readonly failure?: string
  /** Runs first, and is not recorded. */
  readonly setUp?: string
}

const passing = (files: Files, command: string, title = 'passing', setUp?: string): Scene => ({
  files,
  command,
  title,
  setUp,
})
const failing = (
  files: Files,
  broken: Files,
  command: string,
  title: string,
  failure: string,
): Scene => ({ files: { ...files, ...broken }, command, title, failure })

const HISTORY = `git init -qb main && git add . && ${many(12, (n) => `git commit -q --allow-empty -m "Change number ${n}" && `)}true`
const EDITED = `${HISTORY} && sed -i s/stage/step/ services/*/handlers/step_0.py`
const UNTYPED = { 'total.py': 'def total() -> int:\n    return "none"\n' }
const BAD_GO = {
  'cache/cart_test.go':
    'package cache\n\nimport "testing"\n\nfunc TestCartTotal(t *testing.T) { t.Fatal("got 2") }\n',
}

const SCENES: readonly Scene[] = [
  passing(PYTHON, 'pytest -v'),
  passing(PYTHON, 'pytest'),
  passing(
    {
      ...PYTHON,
      'tests/test_old.py':
        'import pytest, warnings\ndef test_warns(): warnings.warn("going away", DeprecationWarning)\n@pytest.mark.skip\ndef test_later(): pass\n',
    },
    'python -m pytest -v',
    'with a skip and a warning',
  ),
  failing(
    PYTHON,
    { 'tests/test_cart.py': 'def test_cart_total():\n    assert 1 + 1 == 3\n' },
    'pytest',
    'one failure',
    'test_cart_total',
  ),
  failing(
    PYTHON,
    { 'tests/test_cart.py': many(14, (n) => `def test_cart_${n}(): assert ${n} < 0\n`) },
    'pytest -q',
    'many failures',
    'test_cart_13',
  ),
  failing(
    PYTHON,
    { 'conftest.py': 'import missing_module\n' },
    'pytest',
    'a crash at start',
    'missing_module',
  ),
  passing(RUST, 'cargo test'),
  failing(
    RUST,
    { 'tests/cart.rs': '#[test]\nfn cart_total() { assert_eq!(1 + 1, 3); }\n' },
    'cargo test',
    'one failure',
    'cart_total',
  ),
  failing(
    RUST,
    { 'tests/cart.rs': 'fn main() { missing_function(); }\n#[test]\nfn t() { main() }\n' },
    'cargo test',
    'does not compile',
    'missing_function',
  ),
  passing(GO, 'go test -v ./...'),
  passing(GO, 'go test -json ./...'),
  failing(GO, BAD_GO, 'go test ./...', 'one failure', 'TestCartTotal'),
  failing(GO, BAD_GO, 'go test -json ./cache', 'one failure', 'TestCartTotal'),
  passing(GO, 'go build -v ./...'),
  failing(
    GO,
    { 'cache/cart.go': 'package cache\n\nvar total = missingName\n' },
    'go build ./...',
    'does not compile',
    'missingName',
  ),
  failing(GO, {}, 'go build -unknown ./...', 'a wrong flag', '-unknown'),
  passing(SCRIPT, 'tsc --noEmit --diagnostics'),
  failing(
    SCRIPT,
    { 'src/cart.ts': 'export const total: number = "none";\n' },
    'tsc --noEmit',
    'a type error',
    'cart.ts',
  ),
  failing(SCRIPT, {}, 'tsc -p absent.json', 'no project', 'absent.json'),
  passing(PYTHON, 'ruff check .'),
  passing(
    { 'cart.py': many(12, (n) => `import module_${n}\n`) },
    'ruff check --exit-zero --output-format json .',
    'findings, with exit 0',
  ),
  failing(
    PYTHON,
    { 'cart.py': many(6, (n) => `import module_${n}\n`) },
    'ruff check .',
    'findings',
    'module_5',
  ),
  passing({ ...PYTHON, 'cart.py': 'x=1\n' }, 'ruff format .', 'one file written'),
  failing(
    PYTHON,
    { 'cart.py': 'x=1\n' },
    'ruff format --check .',
    'one file unformatted',
    'cart.py',
  ),
  passing(PYTHON, 'mypy .'),
  failing(PYTHON, UNTYPED, 'mypy .', 'a type error', 'total.py'),
  failing(PYTHON, {}, 'mypy absent.py', 'no such file', 'absent.py'),
  passing(SCRIPT, 'prettier --check src test'),
  passing(
    { ...SCRIPT, 'src/cart.ts': 'let  a\n' },
    'prettier --write src test',
    'one file written',
  ),
  failing(
    SCRIPT,
    { 'src/cart.ts': 'let  a\n' },
    'prettier --check src',
    'one file unformatted',
    'cart.ts',
  ),
  passing(SCRIPT, 'vitest run --globals --reporter verbose'),
  passing(SCRIPT, 'vitest run --globals --reporter json'),
  failing(
    SCRIPT,
    { 'test/cart.test.js': 'test("cart total", () => expect(2).toBe(3))\n' },
    'vitest run --globals',
    'one failure',
    'cart total',
  ),
  passing(LARGE, 'grep -rn logger services', 'many hits'),
  passing(LARGE, 'grep -n -A1 "stage 1" services/cache/handlers/step_0.py', 'with context'),
  failing(LARGE, {}, 'grep -rn "stage 7" services absent', 'a missing folder', 'absent'),
  passing(LARGE, 'rg -n logger services', 'many hits'),
  passing(LARGE, 'rg logger services', 'without line numbers'),
  failing(LARGE, {}, 'rg -n "stage 7" services absent', 'a missing folder', 'absent'),
  passing(LARGE, 'find . -name "*.py"', 'many files'),
  failing(LARGE, {}, 'find services absent -type f', 'a missing folder', 'absent'),
  passing(LARGE, 'fd -e py', 'many files'),
  failing(LARGE, {}, 'fd "(" services', 'a bad pattern', 'unclosed group'),
  passing(LARGE, 'git status', 'six edits', EDITED),
  passing(LARGE, 'git status --porcelain -b', 'six edits', EDITED),
  failing(LARGE, {}, 'git status', 'no repository', 'not a git repository'),
  passing(LARGE, 'git log', 'twelve commits', HISTORY),
  passing(LARGE, 'git log --oneline', 'twelve commits', HISTORY),
  { ...failing(LARGE, {}, 'git log absent', 'an unknown branch', 'absent'), setUp: HISTORY },
  passing(LARGE, 'git diff', 'a large change', EDITED),
  passing(
    LARGE,
    'git diff',
    'a small change',
    `${HISTORY} && sed -i '/stage 2.\\"/s/info/debug/;20s/count/total/' services/cache/handlers/step_0.py && sed -i s/value/size/ services/*/handlers/step_1.py`,
  ),
  {
    ...failing(LARGE, {}, 'git diff --check', 'trailing space', 'step_1.py'),
    setUp: `${HISTORY} && echo 'x = 1  ' >> services/cache/handlers/step_1.py`,
  },
]

const AUTHOR = { NAME: 'Satchel', EMAIL: 'satchel@example.com' }
const env = {
  ...process.env,
  ...Object.fromEntries(
    Object.entries(AUTHOR).flatMap(([key, value]) =>
      ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${key}`, value]),
    ),
  ),
  NO_COLOR: '1',
  GOPROXY: 'off',
  CARGO_NET_OFFLINE: 'true',
}

function record({ files, command, title, failure, setUp }: Scene): RtkSample {
  const cwd = writeFiles(realpathSync(mkdtempSync(path.join(tmpdir(), 'project-'))), files)
  if (setUp) spawnSync('sh', ['-c', setUp], { cwd, env })
  // Through a shell and with both streams in one, as Hermes runs it.
  const { stdout, status } = spawnSync('sh', ['-c', `${command} 2>&1`], {
    cwd,
    env,
    encoding: 'utf8',
  })
  rmSync(cwd, { recursive: true })
  if (status === 127 || (status !== 0) !== (failure !== undefined))
    throw new Error(`${command} gave ${status}:\n${stdout}`)
  const output = stdout
    .replaceAll(cwd, '/project')
    .replace(/-- \/\S+\/(python[\d.]*)$/m, '-- /usr/bin/$1')
    .trim()
  return { command, title, code: status ?? 1, output, failure }
}

writeFileSync(
  path.join(ROOT, 'electron/core/hooks/rtk/samples.json'),
  `${JSON.stringify(SCENES.map(record), null, 2)}\n`,
)
