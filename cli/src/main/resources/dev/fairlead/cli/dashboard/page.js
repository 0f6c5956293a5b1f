// Fetches the cluster's state every few seconds, and shows the part that the search matches.
import {byId, clock, element, fill, hosts, label} from './parts.js';
import * as views from './views.js';

const PAUSE_MILLIS = 3000;
const PAGE = {plan: 40, queue: 100, shares: 200};
const shown = {...PAGE};
let contents;

/** The first rows of a long list, with a button for more. */
function page(list, items) {
  const left = items.length - shown[list];
  Object.assign(byId(`more-${list}`), {hidden: left <= 0, textContent: `Show more (${left.toLocaleString()} left)`});
  return items.slice(0, shown[list]);
}

const nodesOf = job => job.hosts ??= hosts(job.nodeList ?? job.plannedNodes);

function search(jobs, nodes) {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return {jobs, nodes};
  const matches = texts => words.every(word => texts.some(text => text?.toLowerCase().includes(word)));
  const found = jobs.filter(job => matches(
    [label(job), job.name, job.workload, job.user, job.namespace, job.account, job.partition, job.state, job.reason, ...nodesOf(job)]));
  const used = new Set(found.flatMap(nodesOf));
  return {jobs: found, nodes: nodes.filter(node => used.has(node.name) || matches([node.name, node.state, node.cards[0]?.type]))};
}

function showPlan(jobs, nodes, reservations, now) {
  const span = byId('span').value * 3600;
  const tracks = new Map(page('plan', nodes).map(({name}) => [name, {name, bars: []}]));
  const part = time => +Math.min(1, Math.max(0, (time - now) / span)).toFixed(3);
  const draw = (names, start, end, kind, text) => {
    for (const name of start < now + span ? names : []) {
      tracks.get(name)?.bars.push({from: part(start), to: part(end), kind, text, title: `${text}, from ${clock(start, now)}`});
    }
  };
  for (const job of jobs.filter(job => job.start)) {
    const kind = job.nodeList ? 'running' : 'planned';
    draw(nodesOf(job), job.start, job.start + (job.timeLimit ?? Infinity), kind, `${label(job)} ${job.name}`);
  }
  reservations.forEach(({name, start, end = Infinity, nodeList}) => draw(hosts(nodeList), start, end, 'reserved', name));
  fill(byId('plan'), [...tracks.values()], views.track);
  fill(byId('axis'), [0, 1, 2, 3].map(step => step ? clock(now + span * step / 3, now) : 'now'), text => element('span', {}, text));
}

function show() {
  if (!contents) return;
  const {cluster, queue, shares} = contents;
  const cards = cluster.nodes.flatMap(node => node.cards);
  const count = (items, test) => items.filter(test).length.toLocaleString();
  byId('summary').textContent = `${count(cards, card => card.mode)} of ${count(cards, Boolean)} cards in use · `
    + `${count(queue.jobs, job => job.state !== 'PENDING')} running · ${count(queue.jobs, job => job.state === 'PENDING')} waiting`;

  const {jobs, nodes} = search(queue.jobs, cluster.nodes);
  const waitingFirst = jobs.toSorted((one, other) => (other.state === 'PENDING') - (one.state === 'PENDING') || other.priority - one.priority);
  fill(byId('cards'), nodes, views.node);
  showPlan(jobs, nodes, cluster.reservations, cluster.now);
  fill(byId('queue'), page('queue', waitingFirst).map(job => views.jobCells(job, cluster.now)), views.row);
  fill(byId('shares'), page('shares', shares.rows.filter(row => row.depth > 0)), views.share);
}

async function refresh() {
  let trouble = '';
  try {
    if (!document.hidden || !contents) {
      const answer = await fetch('contents');
      if (!answer.ok) throw new Error(await answer.text());
      contents = await answer.json();
      trouble = contents.queue.warnings.join('; ');
      show();
    }
  } catch (failure) {
    trouble = `This page is out of date: ${failure.message}`;
  }
  if (byId('trouble').textContent !== trouble) Object.assign(byId('trouble'), {hidden: !trouble, textContent: trouble});
  setTimeout(refresh, PAUSE_MILLIS);
}

byId('search').addEventListener('input', show);
byId('span').addEventListener('change', show);
for (const list of Object.keys(PAGE)) {
  byId(`more-${list}`).addEventListener('click', () => {
    shown[list] += PAGE[list];
    show();
  });
}
addEventListener('keydown', event => {
  if (event.key === '/' && event.target !== byId('search')) {
    event.preventDefault();
    byId('search').focus();
  }
});
refresh();
