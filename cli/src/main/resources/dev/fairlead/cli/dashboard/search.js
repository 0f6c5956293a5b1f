// Which jobs, nodes and reservations match what was typed. Every word must match.
import {inHostList, meet, parseId} from './ids.js';
import {standing} from './model.js';

const textOf = values => values.filter(Boolean).join('\n').toLowerCase();

/** A word as a test for a job, and one for a node. */
function testsFor(word, jobs) {
  if (word === 'is:idle') return {job: job => job.idle, node: node => node.cards.some(card => card.idle)};
  if (word.startsWith('is:')) {
    const state = word.slice(3);
    return {job: job => job.state.toLowerCase() === state, node: node => node.cards.some(card => standing(card) === state)};
  }
  // The id of a job means that job alone, although 100 is also part of h100 and of gpu1003.
  const ids = !word.startsWith('0') && parseId(word);
  const hasId = job => meet(ids, job.ids) || `${job.rawId}` === word;
  if (ids && jobs.some(hasId)) return {job: hasId, node: () => false};
  const isHost = /[[,]/.test(word) ? inHostList(word) : name => name.includes(word);
  return {
    job: job => (job.text ??= textOf([job.name, job.workload, job.user, job.namespace, job.account, job.partition, job.qos, job.state, job.reason])).includes(word)
      || job.hosts.some(isHost),
    node: node => isHost(node.name)
      || textOf([node.state, node.reason, node.phrase, node.domain, ...node.partitions, ...node.cards.map(card => card.type)]).includes(word),
  };
}

export function search({jobs, nodes, reservations}, text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return {jobs, nodes, reservations, isSearch: false};
  const tests = words.map(word => testsFor(word, jobs));
  const found = jobs.filter(job => tests.every(test => test.job(job)));
  const named = reservations.filter(({name, users, accounts}) => words.every(word => textOf([name, ...users, ...accounts]).includes(word)));
  const used = new Set([...found, ...named].flatMap(each => each.hosts));
  const shown = nodes.filter(node => used.has(node.name) || tests.every(test => test.node(node)));
  const names = new Set(shown.map(node => node.name));
  return {
    jobs: found,
    nodes: shown,
    reservations: reservations.filter(each => named.includes(each) || each.hosts.some(name => names.has(name))),
    isSearch: true,
  };
}
