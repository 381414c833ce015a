// Small projects for the real tools to work on. Each has a sound state, and files that break it.
import type { Files } from '../../testing/files.ts'

const TOPICS = ['parser', 'cache', 'router', 'billing', 'export', 'search']
const times = (amount: number, line: (n: number) => string): string =>
  Array.from({ length: amount }, (_, n) => line(n)).join('')
const perTopic = (file: (topic: string) => readonly [string, string]): Files =>
  Object.fromEntries(TOPICS.map(file))

export const PYTHON: Files = perTopic((topic) => [
  `tests/test_${topic}.py`,
  times(
    15,
    (n) => `def test_${topic}_case_${n}() -> None:\n    assert abs(-${n}) == ${n}\n\n\n`,
  ).trimEnd() + '\n',
])

export const RUST: Files = {
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': TOPICS.map(
    (topic) =>
      `#[cfg(test)]\nmod ${topic} {\n${times(15, (n) => `    #[test]\n    fn case_${n}() { assert!(${n} < 99); }\n`)}}\n`,
  ).join(''),
}

export const GO: Files = {
  'go.mod': 'module example.com/shop\n\ngo 1.21\n',
  ...perTopic((topic) => [`${topic}/${topic}.go`, `package ${topic}\n`]),
  ...perTopic((topic) => [
    `${topic}/${topic}_test.go`,
    `package ${topic}\n\nimport "testing"\n${times(6, (n) => `\nfunc TestCase${n}(t *testing.T) {}\n`)}`,
  ]),
}

export const SCRIPT: Files = {
  'package.json': '{ "type": "module" }\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true }, "include": ["src"] }\n',
  ...perTopic((topic) => [`src/${topic}.ts`, `export const ${topic}Size = 1;\n`]),
  ...perTopic((topic) => [
    `test/${topic}.test.js`,
    times(10, (n) => `test("${topic} case ${n}", () => expect(${n}).toBe(${n}));\n`),
  ]),
}

export const LARGE: Files = Object.fromEntries(
  TOPICS.flatMap((topic) =>
    Array.from({ length: 40 }, (_, n) => [
      `services/${topic}/handlers/step_${n}.py`,
      n === 0
        ? times(40, (line) => `logger.info("${topic} reached stage ${line}")\ncount += ${line}\n`)
        : `value = ${n}\n`,
    ]),
  ),
)

export const many = times
