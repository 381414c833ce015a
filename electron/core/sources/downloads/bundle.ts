// A site's skills as one file, whose bytes depend on nothing but theirs.
import type { Problem } from '../../../../shared/problem.ts'
import type { LeftOut } from '../../../../shared/sources.ts'
import { compareText } from '../../../../shared/words.ts'
import { SatchelError, toProblem } from '../../base/errors.ts'
import type { Member, Unpacked } from './members.ts'

interface Bundle {
  readonly members: readonly [path: string, member: PackedMember][]
  readonly leftOut: readonly LeftOut[]
}

type PackedMember =
  | { readonly type: 'file'; readonly base64: string; readonly executable: boolean }
  | { readonly type: 'link'; readonly target: string }
  | { readonly type: 'failed'; readonly problem: Problem }

export function toBundle({ members, leftOut }: Unpacked): Buffer {
  const pack = (member: Member): PackedMember => {
    if (member.type === 'link') return member
    if (member.type === 'failed') return { type: 'failed', problem: toProblem(member.error) }
    return { type: 'file', base64: member.data.toString('base64'), executable: member.executable }
  }
  const bundle: Bundle = {
    members: [...members]
      .toSorted(([a], [b]) => compareText(a, b))
      .map(([path, member]) => [path, pack(member)]),
    leftOut: leftOut.toSorted((a, b) => compareText(a.what, b.what)),
  }
  return Buffer.from(JSON.stringify(bundle))
}

export function fromBundle(data: Buffer): Unpacked {
  const { members, leftOut }: Bundle = JSON.parse(data.toString())
  const unpack = (member: PackedMember): Member => {
    if (member.type === 'link') return member
    if (member.type === 'file')
      return {
        type: 'file',
        data: Buffer.from(member.base64, 'base64'),
        executable: member.executable,
      }
    const { code, message, hint } = member.problem
    return { type: 'failed', error: new SatchelError(code, message, hint) }
  }
  return { members: new Map(members.map(([path, member]) => [path, unpack(member)])), leftOut }
}
