// Names that are made to be mistaken for another.

const CYRILLIC_AND_GREEK = 'аеорсухіјѕԁһԛԝοναιυκАВЕКМНОРСТХΑΒΕΗΙΚΜΝΟΡΤΧ'
const LATIN = 'aeopcyxijsdhqwovaiukABEKMHOPCTXABEHIKMNOPTX'
const CONFUSABLE = new RegExp(`[${CYRILLIC_AND_GREEK}]`, 'g')

export function foldLookalikes(text: string): string {
  return text.replace(CONFUSABLE, (letter) => LATIN[CYRILLIC_AND_GREEK.indexOf(letter)] ?? letter)
}

/** The same for names that a hurried eye cannot tell apart. */
function skeleton(name: string): string {
  return foldLookalikes(name.normalize('NFKD').replace(/\p{M}/gu, ''))
    .toLowerCase()
    .replace(/rn/g, 'm')
    .replace(/[1i|]/g, 'l')
    .replace(/0/g, 'o')
    .replace(/[-_. ]/g, '')
}

const knownSkeletons = new Map<string, string>()

/** Short names are a slip apart by chance. */
const MIN_LENGTH_FOR_TYPOS = 8

/** The known name that this one is not, but looks like or is one slip of the hand away from. */
export function imitated(
  name: string,
  known: Iterable<string>,
  minLength = MIN_LENGTH_FOR_TYPOS,
): string | undefined {
  const names = [...known]
  const plain = (text: string): string => text.toLowerCase()
  if (names.some((other) => plain(other) === plain(name))) return undefined
  const own = skeleton(name.slice(0, 200))
  return names.find((other) => {
    const theirs = knownSkeletons.get(other) ?? skeleton(other)
    knownSkeletons.set(other, theirs)
    return own === theirs || (theirs.length >= minLength && isOneSlipApart(own, theirs))
  })
}

function isOneSlipApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false
  let same = 0
  while (same < a.length && a[same] === b[same]) same += 1
  const [x, y] = [a.slice(same), b.slice(same)]
  const isSwap = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2)
  return isSwap || x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1)
}
