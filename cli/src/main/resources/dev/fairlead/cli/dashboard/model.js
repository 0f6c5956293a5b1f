// Joins the live API's answers into the jobs and nodes that the panes show. They were asked for one after the other,
// so one may name a job or a node that another lacks.
import {hosts, label, meet, parseId, taskCount} from './ids.js';

const NO_OCCUPANCY = {plannedTasks: [], stopping: {}, healthChecks: {}, countedNodes: '', idleCards: []};
const NO_PARTITION = 'in no partition that is up';
const byName = new Intl.Collator('en', {numeric: true}).compare;

export function modelOf({cluster, queue, shares, occupancy}) {
  const {plannedTasks, stopping, healthChecks, countedNodes, idleCards} = occupancy ?? NO_OCCUPANCY;
  const idleJobs = new Set(idleCards.map(card => card.job));
  const tasksOf = Map.groupBy(plannedTasks, task => parseInt(task.job));
  const jobs = queue.jobs
    .map(row => jobOf(row, tasksOf.get(row.id), stopping, idleJobs, Boolean(occupancy)))
    .sort((one, other) => other.waits - one.waits || other.priority - one.priority);

  const facts = {
    domains: domainsOf(cluster),
    counted: new Set(hosts(countedNodes)),
    checked: new Map(Object.entries(healthChecks)),
    idleSince: new Map(idleCards.map(({job, node, index, since}) => [`${job} ${node} ${index}`, since])),
    open: new Set(cluster.partitions.filter(({state}) => state === 'UP' || state === 'DRAIN').map(({name}) => name)),
  };
  const nodes = cluster.nodes.map(row => nodeOf(row, facts))
    .sort((one, other) => !one.domain - !other.domain || (one.domain === other.domain ? 0 : byName(one.domain, other.domain)));
  const pools = cluster.pools ?? [];
  const wanted = new Set(pools.length ? jobs.flatMap(job => job.hosts) : []);
  return {
    now: cluster.now,
    jobs,
    nodes: [...pools.flatMap(pool => absentNodes(pool, wanted)), ...nodes],
    pools,
    reservations: cluster.reservations.map(row => ({...row, hosts: hosts(row.nodeList)})).sort((one, other) => one.start - other.start),
    shares: shares.rows.filter(row => row.depth > 0),
    isOlder: !occupancy,
  };
}

/** A row with its slots: when and where it runs, or each of its tasks is planned to. */
function jobOf(row, plannedTasks = [], stopping, idleJobs, knowsTasks) {
  const id = label(row);
  const job = {...row, label: id, ids: parseId(id), count: taskCount(row.tasks), waits: row.state === 'PENDING', idle: idleJobs.has(id)};
  if (row.nodeList) {
    const kind = {PENDING: 'starting', COMPLETING: 'stopping'}[row.state] ?? 'running';
    job.slots = [{id, kind, start: row.start, end: kind === 'stopping' ? stopping[id] ?? 0 : undefined, hosts: hosts(row.nodeList)}];
  } else if (row.tasks !== undefined && knowsTasks && (job.count > 1 || plannedTasks.length)) {
    job.slots = plannedTasks.filter(task => meet(parseId(task.job), job.ids))
      .map(task => ({id: task.job, kind: 'planned', start: task.start, hosts: hosts(task.nodeList)}));
  } else {
    const text = job.count > 1 ? `next of ${row.id}` : id;
    job.slots = row.plannedNodes ? [{id, text, kind: 'planned', start: row.start, hosts: hosts(row.plannedNodes)}] : [];
  }
  job.hosts = job.slots.flatMap(slot => slot.hosts);
  return job;
}

/** Each node's place in the network, from the coarsest level down. */
function domainsOf({domains = []}) {
  const paths = new Map();
  for (const {level, name, nodes} of domains.toSorted((one, other) => other.height - one.height)) {
    hosts(nodes).forEach(node => paths.set(node, [paths.get(node), `${level} ${name}`].filter(Boolean).join(' › ')));
  }
  return paths;
}

const isOutOfService = state => ['DOWN', 'DRAINED', 'DRAINING'].includes(state);

/** Why no job starts on the node until somebody acts, if that is so. */
function outageOf({state, reason, partitions}, {open}) {
  if (isOutOfService(state)) return {word: state.toLowerCase(), reason: reason ?? ''};
  return partitions.some(partition => open.has(partition)) ? undefined : {word: 'closed', reason: NO_PARTITION};
}

/** Why a job cannot simply have the node's unused cards: a word for each card, and a phrase for the node. */
function barrier({name, state, reservation, partitions}, {checked, open}) {
  if (isOutOfService(state)) return {word: state === 'DOWN' ? 'down' : 'drain'};
  if (checked.has(name)) return {word: 'check', phrase: 'a health check has it'};
  if (reservation) return {word: 'resv', phrase: `reserved for ${reservation}`};
  if (!partitions.some(partition => open.has(partition))) return {word: 'closed', phrase: NO_PARTITION};
  if (state === 'ALLOCATED') return {word: 'no CPU'};
  return {};
}

function nodeOf(row, facts) {
  const {word, phrase} = barrier(row, facts);
  const counted = facts.counted.has(row.name);
  const foreign = row.foreign['gres/gpu'] ?? 0;
  const vacant = row.cards.filter(card => !card.fault && !card.holders.length);
  const taken = new Set(foreign ? vacant.slice(-foreign) : []);
  const cards = row.cards.map(card => {
    const holders = card.holders.map(holder => ({...holder, idleSince: facts.idleSince.get(`${holder.job} ${row.name} ${card.index}`)}));
    const use = card.fault ? {kind: 'fault', word: 'fault'}
      : holders.length ? {kind: card.mode}
      : taken.has(card) ? {kind: 'unavailable', word: 'other pod'}
      : word ? {kind: 'unavailable', word}
      : {kind: 'free', word: 'free'};
    return {...card, ...use, holders, index: counted ? undefined : card.index, idle: holders.some(holder => holder.idleSince)};
  });
  const domain = facts.domains.get(row.name) ?? '';
  const outage = outageOf(row, facts);
  return {name: row.name, state: row.state, reason: row.reason, partitions: row.partitions, phrase, outage, counted, foreign, cards, domain};
}

/** A pool's nodes that are on their way, and those that have not been asked for but are in the plan. */
function absentNodes({name: pool, absentNodes: names, coming, template}, wanted) {
  const cards = template.cards.map(card => ({...card, kind: 'coming', word: 'new'}));
  return hosts(names)
    .map((name, place) => ({name, pool, expected: coming[place], partitions: template.partitions, cards}))
    .filter(node => node.expected || wanted.has(node.name));
}

/** What a card is counted as. One that is partly held is in use, and so is one whose fault came while it was held. */
export const standing = card => card.holders.length ? 'held' : card.kind === 'fault' ? 'unavailable' : card.kind;
