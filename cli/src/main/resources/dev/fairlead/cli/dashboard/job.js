// The chosen job: why it waits, its nodes and cards, what it uses, and its attempts.
import {partOf} from './cards.js';
import {byId, element, fill, link} from './dom.js';
import {clock, counted, duration, nameOf, stateWord} from './format.js';
import {label} from './ids.js';
import {usageParts} from './usage.js';

const MOST_NODES = 32;

/** The report is missing until it has come. The trouble is why the latest request for it failed. */
export function showJob(id, {report, trouble}, model, isChosen) {
  const rows = model.jobs.filter(job => isChosen(job.label));
  const job = report?.job ?? rows[0];
  byId('job-title').textContent = `Job ${id}${job ? `: ${nameOf(job)}` : ''}`;
  const parts = [
    job && {className: 'hint', lines: [`${job.user ?? job.namespace} · account ${job.account} · partition ${job.partition}`]},
    trouble && {className: 'trouble', lines: [`${report ? 'What follows is out of date' : 'This job could not be looked up'}: ${trouble}`]},
    report ? why(id, report) : !trouble && {lines: ['Loading…']},
    placement(rows, report?.job?.detail.shares ?? [], model, isChosen),
    ...report?.job ? [...usageParts(report), history(report)] : [],
  ];
  fill(byId('job-parts'), parts.filter(Boolean), part);
}

function why(id, {job, why: lines, warnings}) {
  return job ? {title: 'Why', lines} : {lines: [`There is no job ${id} in the cluster or in its history.`, ...warnings]};
}

function placement(rows, shares, {nodes, now}, isChosen) {
  const slots = rows.flatMap(row => row.slots).filter(slot => isChosen(slot.id));
  const byName = new Map(nodes.map(node => [node.name, node]));
  const components = new Map(shares.map(({node, component}) => [node, component && `component ${component}`]));
  const held = [...new Set(slots.filter(slot => slot.kind !== 'planned').flatMap(slot => slot.hosts))]
    .map(node => ({node, text: [components.get(node), ...cardsOn(byName.get(node), now, isChosen)].filter(Boolean).join(', ')}));
  const planned = slots.filter(slot => slot.kind === 'planned')
    .flatMap(({id, text = id, start, hosts}) => hosts.map(node => ({node, text: `${text} is planned from ${clock(start, now)}`})));
  const all = [...held, ...planned];
  const rest = all.length > MOST_NODES && `And ${all.length - MOST_NODES} more. Search for the job to see them all.`;
  return all.length > 0 && {title: 'Nodes and cards', places: all.slice(0, MOST_NODES), lines: [rest]};
}

function cardsOn(node, now, isChosen) {
  if (!node) return ['no longer in the cluster'];
  const cards = node.cards.flatMap(card => card.holders.filter(holder => isChosen(holder.job)).map(holder =>
    partOf(card, holder) + (holder.idleSince ? ` (idle for ${duration(now - holder.idleSince)})` : '') + (card.fault ? ` (${card.fault})` : '')));
  return node.counted && cards.length ? [`${counted(cards.length, 'card')}, which NVIDIA's plugin chose`] : cards;
}

function history({job, attempts, warnings, now}) {
  const lines = attempts.map(row => {
    const outcome = [stateWord(row.state), row.reason !== 'None' && row.reason, row.detail?.exitCode && `exit code ${row.detail.exitCode}`];
    const period = row.end ? `${clock(row.start, now)} to ${clock(row.end, now)}` : `since ${clock(row.start, now)}`;
    return `  ${row.tasks === undefined ? '' : `${label(row)}, `}${period} on ${row.nodeList}: ${outcome.filter(Boolean).join(', ')}`
      + (row.end && row.detail?.message ? `. ${row.detail.message}` : '');
  });
  return {title: 'History', lines: [...lines, `  ${clock(job.submit, now)}: submitted`, ...warnings]};
}

/** As in a terminal, a line that is indented is an entry of a list. */
function part({className = '', title, places, table, lines = []}) {
  const made = element('div', {className},
    title && element('h3', {}, title),
    places && element('ul', {}, ...places.map(({node, text}) => element('li', {}, link({search: node}, node), text && `: ${text}`))),
    table && element('table', {}, ...table.map((cells, place) => element('tr', {}, ...cells.map(text => element(place ? 'td' : 'th', {}, text))))));
  for (const line of lines.filter(Boolean)) {
    if (!line.startsWith('  ')) made.append(element('p', {}, line));
    else (made.lastChild?.tagName === 'UL' ? made.lastChild : made.appendChild(element('ul', {}))).append(element('li', {}, line.trim()));
  }
  return made;
}
