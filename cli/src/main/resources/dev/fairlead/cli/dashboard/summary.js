// The lines above the panes: the whole cluster in figures, and what the search found.
import {byId, element, fill, link} from './dom.js';
import {counted, number} from './format.js';
import {parseId} from './ids.js';
import {standing} from './model.js';

/** Each task of an array counts, as in squeue -r. */
const tasks = jobs => jobs.reduce((sum, job) => sum + job.count, 0);

export function showSummary({nodes, jobs, isOlder}) {
  const cards = nodes.filter(node => !node.pool).flatMap(node => node.cards);
  const byStanding = Map.groupBy(cards, standing);
  const having = name => byStanding.get(name)?.length ?? 0;
  const inState = state => tasks(jobs.filter(job => job.state === state));
  const figure = (count, words, search) => ({count, words, search: count > 0 && search});
  const unlessNone = (count, words, search) => count > 0 && figure(count, words, search);
  const coming = nodes.filter(node => node.expected).length;
  const figures = [
    figure(having('held'), `of ${counted(cards.length, 'card')} in use`),
    unlessNone(cards.filter(card => card.idle).length, 'held but idle', 'is:idle'),
    unlessNone(having('free'), 'free', 'is:free'),
    unlessNone(having('unavailable'), 'unavailable', 'is:unavailable'),
    unlessNone(coming, coming === 1 ? 'node on its way' : 'nodes on their way', 'new:'),
    figure(inState('RUNNING'), 'running', 'is:running'),
    unlessNone(inState('COMPLETING'), 'completing', 'is:completing'),
    figure(inState('PENDING'), 'waiting', 'is:pending'),
  ];
  fill(byId('summary'), figures.filter(Boolean), ({count, words, search}) =>
    element('li', {}, element(search ? 'button' : 'span', {data: search ? {search} : {}}, element('b', {}, number(count)), ` ${words}`)));
  byId('older').hidden = !isOlder;
}

export function showFound({jobs, nodes, reservations, isSearch}, typed) {
  const text = jobs.length || nodes.length || reservations.length
    ? `Found ${counted(tasks(jobs), 'job')} and ${counted(nodes.length, 'node')}. `
    : `Nothing matches “${typed}”. `;
  const ids = parseId(typed);
  const lookUp = ids && !jobs.some(job => job.id === ids.id) && typed;
  fill(byId('found'), isSearch ? [{text, lookUp}] : [], () => element('span', {},
    text, lookUp && link({job: lookUp}, `Look up job ${lookUp}`), ' ', link({search: ''}, 'Show all')));
}
