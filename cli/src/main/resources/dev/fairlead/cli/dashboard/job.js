// The chosen job: why it waits, its nodes and cards, what it uses, and its attempts.
import {partOf} from './cards.js';
import {byId, element, fill, link} from './dom.js';
import {clock, counted, decimal, duration, memory, nameOf, stateWord} from './format.js';
import {label} from './ids.js';

const MOST_LISTED = 32;
const UNKNOWN = 'not measured';

/** The report is missing until it has come. The trouble is why the latest request for it failed. */
export function showJob(id, {report, trouble}, model, isChosen) {
  const rows = model.jobs.filter(job => isChosen(job.label));
  const job = report?.job ?? rows[0];
  byId('job-title').textContent = `Job ${id}${job ? `: ${nameOf(job)}` : ''}`;
  const parts = [
    trouble && {lines: [`${report ? 'What follows is out of date' : 'This job could not be looked up'}: ${trouble}`]},
    job && {lines: [`${job.user ?? job.namespace} · account ${job.account} · partition ${job.partition} · submitted ${clock(job.submit, model.now)}`]},
    report ? why(id, report) : !trouble && {lines: ['Loading…']},
    placement(rows, model, isChosen),
    report?.job && usage(report),
    report?.job && history(report),
  ];
  fill(byId('job-parts'), parts.filter(Boolean), part);
}

function why(id, {job, why: lines, warnings}) {
  if (!job) return {lines: [`There is no job ${id} in the cluster or in its history.`, ...warnings]};
  return {title: 'Why', lines: lines.length ? lines : [`It is ${job.state}, and only history has it now. ${job.detail?.message ?? ''}`]};
}

function placement(rows, {nodes, now}, isChosen) {
  const slots = rows.flatMap(row => row.slots);
  const occupied = new Set(slots.filter(slot => slot.kind !== 'planned').flatMap(slot => slot.hosts));
  const held = nodes.filter(node => occupied.has(node.name)).map(node => {
    const cards = node.cards.flatMap(card => card.holders.filter(holder => isChosen(holder.job)).map(holder =>
      partOf(card, holder) + (holder.idleSince ? ` (idle for ${duration(now - holder.idleSince)})` : '') + (card.fault ? ` (${card.fault})` : '')));
    return {node: node.name, text: node.counted && cards.length ? `${counted(cards.length, 'card')}, which NVIDIA's plugin chose` : cards.join(', ') || 'no cards'};
  });
  const planned = slots.filter(slot => slot.kind === 'planned')
    .flatMap(slot => slot.hosts.map(node => ({node, text: `${slot.text} is planned from ${clock(slot.start, now)}`})));
  const all = [...held, ...planned];
  const rest = all.length > MOST_LISTED ? [`And ${all.length - MOST_LISTED} more. Search for the job to see them all.`] : [];
  return all.length > 0 && {title: 'Nodes and cards', places: all.slice(0, MOST_LISTED), lines: rest};
}

/** Of the latest attempt. A job that waits has used nothing of what it asks for now. */
function usage({job, attempts, now}) {
  const attempt = job.start && job.nodeList ? attempts.find(each => label(each) === label(job)) ?? job : undefined;
  const {used = {}, ranks = [], partial} = attempt?.detail?.measured ?? {};
  const elapsed = attempt && (attempt.end ?? now) - attempt.start;
  const figure = (value, words) => !attempt ? '–' : value === undefined || !elapsed ? UNKNOWN : words(value);
  // A job may be given more than it asked for, such as a whole node.
  const asked = (name, held, words) => {
    const amount = job.detail?.requested[name] ?? held;
    return words(amount) + (attempt && words(amount) !== words(held) ? ` (given ${words(held)})` : '');
  };
  const peak = bytes => `${memory(bytes / 2 ** 20)} at most`;
  const cards = ranks.flatMap(rank => rank.cards.map(({index, utilization, maxMemoryBytes, memoryBytes}) =>
    `  ${rank.node} card ${index}: ${figure(utilization, value => `${Math.round(value)}% busy`)}, peak `
    + figure(maxMemoryBytes, bytes => memory(bytes / 2 ** 20) + (memoryBytes ? ` of ${memory(memoryBytes / 2 ** 20)}` : ''))));
  return {
    title: job.tasks === undefined ? 'Use' : attempt ? `Use of task ${label(job)}` : 'Use of each task',
    table: [
      ['Resource', 'Asked for', 'Used'],
      ['Time', job.timeLimit ? duration(job.timeLimit) : 'no limit', attempt ? duration(elapsed) : '–'],
      ['CPUs', asked('cpu', job.cpus, cpus => `${Math.ceil(cpus)}`), figure(used.cpuMillis, millis => `${decimal(millis / 1000 / elapsed)} on average`)],
      ['Memory', asked('mem', job.memoryMiB, memory), figure(used.totalMaxRssBytes, peak)],
      ...job.gpus ? [['GPUs', asked('gres/gpu', job.gpus, decimal), figure(used.gpuUtilization, sum => `${decimal(sum / 100)} on average`)]] : [],
    ],
    lines: [
      ...cards.slice(0, MOST_LISTED),
      cards.length > MOST_LISTED && `seff ${label(job)} lists the other ${counted(cards.length - MOST_LISTED, 'card')}.`,
      partial && 'Part of the run was not measured, so these figures may be too low.',
    ].filter(Boolean),
  };
}

function history({attempts, warnings, now}) {
  const lines = attempts.map(row => {
    const outcome = [stateWord(row.state), row.reason !== 'None' && row.reason, row.detail?.exitCode && `exit code ${row.detail.exitCode}`];
    const period = row.end ? `${clock(row.start, now)} to ${clock(row.end, now)}` : `since ${clock(row.start, now)}`;
    return `  ${row.tasks === undefined ? '' : `${label(row)}, `}${period} on ${row.nodeList}: ${outcome.filter(Boolean).join(', ')}`
      + (row.end && row.detail?.message ? `. ${row.detail.message}` : '');
  });
  return {title: 'History', lines: [...lines.length ? lines : ['No attempt has started.'], ...warnings]};
}

/** As in a terminal, a line that is indented is an entry of a list. */
function part({title, places, table, lines = []}) {
  const made = element('div', {},
    title && element('h3', {}, title),
    places && element('ul', {}, ...places.map(({node, text}) => element('li', {}, link({search: node}, node), `: ${text}`))),
    table && element('table', {}, ...table.map((cells, place) => element('tr', {}, ...cells.map(text => element(place ? 'td' : 'th', {}, text))))));
  for (const line of lines.filter(Boolean)) {
    if (!line.startsWith('  ')) made.append(element('p', {}, line));
    else (made.lastChild?.tagName === 'UL' ? made.lastChild : made.appendChild(element('ul', {}))).append(element('li', {}, line.trim()));
  }
  return made;
}
