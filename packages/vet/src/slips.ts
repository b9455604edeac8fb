/** Whether two names differ by one swapped pair, or one letter dropped, added or changed. */
export function isOneSlipFrom(typed: string, name: string): boolean {
  if (typed === name || Math.abs(typed.length - name.length) > 1) return false;
  let at = 0;
  while (typed[at] === name[at]) at++;
  const same = (inTyped: number, inName: number): boolean =>
    typed.slice(at + inTyped) === name.slice(at + inName);
  const swapped = typed[at] === name[at + 1] && typed[at + 1] === name[at] && same(2, 2);
  return swapped || same(1, 1) || same(1, 0) || same(0, 1);
}
