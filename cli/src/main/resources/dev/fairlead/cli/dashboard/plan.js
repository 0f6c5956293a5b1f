// What each node runs and will run, the reservations, and which nodes are out of service.
import {byId, classes, element, fill} from './dom.js';
import {clock, nameOf, percent} from './format.js';

const LANE_PIXELS = 19;
// A longer name, such as a cloud's, goes above its bars, where it takes one or two lines.
const LONGEST_NAME_BESIDE = 20;

export function showPlan({jobs, now}, nodes, reservations, span, isMarked) {
  const tracks = new Map(nodes.map(({name}) => [name, {name, bars: []}]));
  const part = time => +Math.min(1, Math.max(0, (time - now) / span)).toFixed(3);
  const draw = (names, start, end, bar) => {
    for (const name of start < now + span ? names : []) {
      if (!tracks.has(name)) continue;
      const title = `${`${bar.text} ${bar.name}`.trim()}: ${bar.kind} on ${name} ${period(start, end, now)}`;
      tracks.get(name).bars.push({...bar, from: part(start), to: part(end), title});
    }
  };
  for (const {name, outage: {word, reason}} of nodes.filter(node => node.outage)) {
    const title = `${name} is ${word}${reason && `: ${reason}`}`;
    tracks.get(name).bars.push({kind: 'unavailable', text: word, name: reason && `· ${reason}`, data: {search: name}, from: 0, to: 1, title});
  }
  for (const job of jobs) {
    for (const {id, text = id, kind, start = now, end = start + (job.timeLimit ?? Infinity), hosts} of job.slots) {
      draw(hosts, start, Math.max(end, now), {kind, text, name: nameOf(job), data: {job: job.label}, marked: isMarked(id)});
    }
  }
  for (const {name, start, end = Infinity, hosts} of reservations) {
    draw(hosts, start, end, {kind: 'reserved', text: name, name: '', data: {search: name}});
  }
  fill(byId('plan'), [...tracks.values()], track);
  fill(byId('axis'), nodes.length ? ['now', clock(now + span / 3, now), clock(now + 2 * span / 3, now)] : [], text => element('span', {}, text));
  fill(byId('reservations'), reservations.map(each => [each.name, describe(each, now)]),
    ([name, text]) => element('li', {}, element('b', {}, name), text));
}

const period = (start, end, now) => `from ${clock(start, now)}${end === Infinity ? ', with no end' : ` to ${clock(end, now)}`}`;

function describe({start, end = Infinity, nodeList, users, accounts, maintenance}, now) {
  const whom = [maintenance && 'maintenance', ...users, ...accounts.map(account => `account ${account}`)].filter(Boolean);
  return ` reserves ${nodeList || 'no node'} ${period(start, end, now)}, for ${whom.join(', ') || 'nobody'}`;
}

/** A node's bars, each in the first lane that is free. Their ends are parts of the visible span. */
function track({name: node, bars}) {
  const laneEnds = [];
  const drawn = bars.toSorted((one, other) => one.from - other.from).map(({from, to, kind, text, name, title, data, marked}) => {
    const free = laneEnds.findIndex(end => end <= from);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = Math.max(to, from + .001);
    const style = {left: `min(${percent(from)}, 100% - 4px)`, width: `calc(${percent(to - from)} - 2px)`, top: `${lane * LANE_PIXELS}px`};
    return element('button', {className: classes('bar', kind, marked && 'marked'), title, ariaLabel: title, style, data: {...data, at: `${node} ${text}`}},
      element('b', {}, text), element('span', {}, name));
  });
  const lanes = element('div', {style: {height: `${laneEnds.length * LANE_PIXELS}px`}}, ...drawn);
  return element('div', {className: 'track'}, element('span', {className: classes(node.length > LONGEST_NAME_BESIDE && 'above')}, node), lanes);
}
