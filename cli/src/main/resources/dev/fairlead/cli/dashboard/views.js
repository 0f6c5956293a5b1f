// One function for each kind of row.
import {clock, element, label, percent} from './parts.js';

const LANE_PIXELS = 17;

export function node({name, state, reason, cards}) {
  const types = [...new Set(cards.map(card => card.type + (card.simulated ? ' (simulated)' : '')))];
  const facts = [...types, state.toLowerCase(), reason].filter(Boolean).join(' · ');
  return element('div', {className: 'node'}, name, ' ', element('small', {}, facts), element('div', {}, ...cards.map(card)));
}

function card({index, mode = 'idle', fault, holders, shards, mps}) {
  const size = {shard: shards, mps}[mode] ?? 1;
  const use = holders.map(({job, count}) => `job ${job}${size > 1 ? ` has ${count} of ${size}` : ''}`);
  const title = [`card ${index}: ${fault ?? mode}`, ...use].join(', ');
  const parts = fault ? ['✕'] : holders.map(({job, count}) => element(
    'span', {style: {width: percent(count / size), '--shade': `${100 - parseInt(job) % 3 * 18}%`}}, count / size >= .5 ? job : ''));
  return element('div', {className: `card ${fault ? 'fault' : mode}`, title, role: 'img', ariaLabel: title}, ...parts);
}

/** A node's bars, each in the first lane that is free. Their ends are parts of the visible span. */
export function track({name, bars}) {
  const laneEnds = [];
  const drawn = bars.toSorted((one, other) => one.from - other.from).map(({from, to, kind, text, title}) => {
    const free = laneEnds.findIndex(end => end <= from);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = to;
    const style = {left: percent(from), width: `calc(${percent(to - from)} - 2px)`, top: `${lane * LANE_PIXELS}px`};
    return element('span', {className: `bar ${kind}`, title, style}, text);
  });
  const lanes = element('div', {style: {height: `${laneEnds.length * LANE_PIXELS}px`}}, ...drawn);
  return element('div', {className: 'track'}, element('span', {title: name}, name), lanes);
}

/** A stand-in is usually named as its workload, which then says all. */
const nameOf = ({name, workload}) => !workload ? name : workload.endsWith(`/${name}`) ? workload : `${name} (${workload})`;

export function jobCells(job, now) {
  const waits = job.state === 'PENDING';
  return [label(job), nameOf(job), job.user ?? job.namespace, job.account, job.partition, `${+job.gpus.toFixed(2)}`,
    job.state.toLowerCase(), waits ? job.reason : job.nodeList ?? '', job.start ? clock(job.start, now) : '–'];
}

export const row = cells => element('tr', {}, ...cells.map(text => element('td', {title: text}, text)));

export function share({account, user, namespace, depth, normShares, effectiveUsage, fairShare}) {
  const member = user ?? (namespace && `namespace ${namespace}`);
  const gauge = element('div', {
    className: `gauge ${effectiveUsage > normShares ? 'mps' : 'shard'}`,
    style: {'--used': percent(effectiveUsage), '--entitled': percent(normShares)},
  });
  return element('tr', {className: member ? 'member' : 'account'},
    element('td', {style: {'padding-left': `${depth - 1}rem`}}, member ?? account),
    ...[percent(effectiveUsage), percent(normShares), gauge, fairShare?.toFixed(3) ?? ''].map(cell => element('td', {}, cell)));
}
