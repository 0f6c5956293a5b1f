// What the chosen job uses, beside what it asked for.
import {counted, decimal, duration, memory} from './format.js';
import {label} from './ids.js';

const MOST_CARDS = 32;
const UNKNOWN = 'not measured';

const bytes = count => memory(count / 2 ** 20);
const measured = (value, words) => value === undefined ? UNKNOWN : words(value);

/** Parts of the job's panel, about its latest attempt. A job that waits has used nothing of what it asks for now. */
export function usageParts({job, attempts, now}) {
  const attempt = job.start && job.nodeList ? attempts.find(each => label(each) === label(job)) ?? job : undefined;
  const {used = {}, ranks = [], partial} = attempt?.detail?.measured ?? {};
  const {requested, allocated, options} = job.detail;
  const elapsed = attempt && (attempt.end ?? now) - attempt.start;
  const figure = (value, words) => attempt ? measured(elapsed > 0 ? value : undefined, words) : '–';
  // A job may be given more than it asked for, such as a whole node.
  const asked = (name, ofRow, words) => {
    const [wanted, given] = [requested, allocated].map(amounts => words(amounts[name] ?? ofRow));
    return attempt && wanted !== given ? `${wanted} (given ${given})` : wanted;
  };
  const totals = {
    title: job.tasks === undefined ? 'Use' : attempt ? `Use of task ${label(job)}` : 'Use of each task',
    table: [
      ['Resource', 'Asked for', 'Used'],
      ['Time', job.timeLimit ? duration(job.timeLimit) : 'no limit', attempt ? duration(elapsed) : '–'],
      ['CPUs', asked('cpu', job.cpus, decimal), figure(used.cpuMillis, millis => `${decimal(millis / 1000 / elapsed)} on average`)],
      ['Memory', asked('mem', job.memoryMiB, memory), figure(used.totalMaxRssBytes, peak => `${bytes(peak)} at most`)],
      ...job.gpus ? [['GPUs', asked('gres/gpu', job.gpus, decimal), figure(used.gpuUtilization, sum => `${decimal(sum / 100)} on average`)]] : [],
    ],
    lines: [...requestLines(options), partial && 'Part of the run was not measured, so these figures may be too low.'],
  };
  return [totals, cardsPart(job, ranks)];
}

/** What the totals hide: the components of a heterogeneous job, or the pod sets of a workload. */
function requestLines(options) {
  const lines = [];
  while (`component-${lines.length}` in options) lines.push(`  component ${lines.length}: ${options[`component-${lines.length}`] || 'the defaults'}`);
  return options['pod-sets'] ? [`Pods: ${options['pod-sets'].replaceAll(',', ', ')}`] : lines;
}

function cardsPart(job, ranks) {
  const rows = ranks.flatMap(rank => rank.cards.map(({index, utilization, maxMemoryBytes, memoryBytes}) => [
    `${rank.node} card ${index}`,
    measured(utilization, value => `${Math.round(value)}%`),
    measured(maxMemoryBytes, peak => bytes(peak) + (memoryBytes ? ` of ${bytes(memoryBytes)}` : '')),
  ]));
  return rows.length > 0 && {
    table: [['Card', 'Busy', 'Peak memory'], ...rows.slice(0, MOST_CARDS)],
    lines: [rows.length > MOST_CARDS && `seff ${label(job)} lists the other ${counted(rows.length - MOST_CARDS, 'card')}.`],
  };
}
