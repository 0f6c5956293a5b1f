// Slurm's notations for jobs, tasks and nodes.

/** Such as 2-9,12,20-40:5, each as its first, last and step. */
const ranges = text => text.split(',').map(range => range.split(/[-:]/).map(Number)).map(([first, last = first, step]) => [first, last, step || 1]);

function rangesOverlap([first, last, step], [from, to, stride]) {
  const start = first + Math.max(0, Math.ceil((from - first) / step)) * step;
  // The remainders repeat after as many tries as the other's step.
  for (let index = start, tries = 0; index <= Math.min(last, to) && tries < stride; index += step, tries++) {
    if ((index - from) % stride === 0) return true;
  }
  return false;
}

const overlap = (some, others) => some.some(one => others.some(other => rangesOverlap(one, other)));

export const taskCount = tasks => tasks === undefined ? 1
  : ranges(tasks).reduce((sum, [first, last, step]) => sum + Math.floor((last - first) / step) + 1, 0);

/** A row's id as squeue prints it: 12, 12_3 or 12_[4-9%2]. */
export function label({id, tasks, throttle}) {
  if (tasks === undefined) return `${id}`;
  return /[-,]/.test(tasks) ? `${id}_[${tasks}${throttle ? `%${throttle}` : ''}]` : `${id}_${tasks}`;
}

/** Reads such an id, even one that squeue has cut short. Undefined if it is none. */
export function parseId(text) {
  const [, id, tasks] = text.match(/^(\d+)(?:_\[?(\d+(?:[-,:]\d+)*)[-,:]?(?:%\d*)?\]?)?$/) ?? [];
  return id && {id: +id, tasks: tasks && ranges(tasks)};
}

/** Whether two ids have a job or a task in common. An array's number stands for all its tasks. */
export const meet = (one, other) => one.id === other.id && (!one.tasks || !other.tasks || overlap(one.tasks, other.tasks));

const terms = list => list.match(/(?:[^,[]|\[[^\]]*\])+/g) ?? [];
const parts = term => term.match(/^(.*?)\[([\d,-]+)\](.*)$/)?.slice(1) ?? [];

/** The names in a host list such as n[08-10],m1. */
export function hosts(list = '') {
  return terms(list).flatMap(term => {
    const [before, numbers, after] = parts(term);
    if (numbers === undefined) return [term];
    return numbers.split(',').flatMap(range => {
      const [first, last = first] = range.split('-');
      const all = Array.from({length: last - first + 1}, (_, step) => `${BigInt(first) + BigInt(step)}`.padStart(first.length, '0'));
      return all.flatMap(each => after.includes('[') ? hosts(before + each + after) : [before + each + after]);
    });
  });
}

/** A test for the names in a host list. It does not spell them out, since a typed list may have any size. */
export function inHostList(list) {
  const tests = terms(list).map(term => {
    const pieces = term.split(/\[([\d,-]+)\]/);
    const pattern = new RegExp(`^${pieces.map((piece, at) => at % 2 ? '(\\d+)' : piece.replace(/\W/g, '\\$&')).join('')}$`);
    return name => name.match(pattern)?.slice(1).every((digits, at) => overlap(ranges(digits), ranges(pieces[2 * at + 1])));
  });
  return name => tests.some(test => test(name));
}
