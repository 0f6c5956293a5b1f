// The nodes by their place in the network, each with its cards and who has them.
import {byId, classes, element, fill} from './dom.js';
import {clock, counted, duration, number, percent, stateWord} from './format.js';
import {hosts} from './ids.js';
import {standing} from './model.js';

export function showCards({nodes: all, pools, now}, nodes, isMarked) {
  const hasDomains = all.some(node => node.domain);
  const hasGroups = hasDomains || all.some(node => node.pool);
  const groupOf = node => node.pool ? `pool ${node.pool}` : node.domain || (hasDomains ? 'no topology labels' : 'present nodes');
  const members = Map.groupBy(all, groupOf);
  const items = [...Map.groupBy(nodes, groupOf)].flatMap(([group, some]) => [
    ...hasGroups ? [{group, facts: groupFacts(members.get(group))}] : [],
    ...some.map(node => ({name: node.name, facts: nodeFacts(node, now), cards: node.cards.map(card => cardItem(card, node, now, isMarked))})),
  ]);
  fill(byId('cards'), items, item => item.group ? element('h3', {}, item.group, ' ', element('small', {}, item.facts)) : node(item));
  fill(byId('pools'), pools.map(pool => poolFacts(pool, now)), text => element('li', {}, text));
}

function groupFacts(nodes) {
  if (nodes[0].pool) return `${counted(nodes.length, 'node')} to come`;
  const cards = nodes.flatMap(node => node.cards);
  const free = cards.filter(card => standing(card) === 'free').length;
  return counted(nodes.length, 'node') + (cards.length ? ` · ${number(free)} of ${counted(cards.length, 'card')} free` : '');
}

function poolFacts({name, maxNodes, absentNodes, coming, retryTime, template}, now) {
  const more = Math.max(0, hosts(absentNodes).length - coming.length);
  return `Pool ${name} may have ${counted(maxNodes, 'node')}: ${counted(coming.length, 'node')} asked for, and room for ${number(more)} more.`
    + (retryTime ? ` None is asked for until ${clock(retryTime, now)}: ${template.reason}.` : '');
}

function nodeFacts({pool, expected, state, reason, phrase, counted: isCounted, foreign, cards}, now) {
  const types = new Set(cards.map(card => card.type + (card.simulated ? ' (simulated)' : '')));
  if (pool) return [...types, expected ? `on its way, expected ${clock(expected, now)}` : 'planned, not asked for yet'].join(' · ');
  const faults = cards.filter(card => card.fault && !reason?.includes(`card ${card.index}: `)).map(card => `${cardName(card)}: ${card.fault}`);
  return [...types, stateWord(state), reason, ...faults, phrase, isCounted && "NVIDIA's plugin chooses the cards",
    foreign && `pods outside the queue hold ${counted(foreign, 'card')}`].filter(Boolean).join(' · ');
}

const cardName = ({index}) => index === undefined ? 'a card' : `card ${index}`;

/** A holder's part of a card, in words. */
export function partOf(card, {count}) {
  const part = {shard: `${count} of ${card.shards} shards of `, mps: `${count} of ${card.mps} MPS shares of `}[card.mode] ?? '';
  return part + cardName(card);
}

function cardItem(card, {name}, now, isMarked) {
  const {index, kind, word, mode, fault} = card;
  const size = {shard: card.shards, mps: card.mps}[mode];
  const holders = card.holders.map(holder => {
    const idle = holder.idleSince && `idle ${duration(now - holder.idleSince)}`;
    const title = `job ${holder.job} has ${partOf(card, holder)} on ${name}${idle ? `, ${idle}` : ''}`;
    return {job: holder.job, part: size && `${holder.count}/${size}`, idle, title, marked: isMarked(holder.job)};
  });
  const title = `${cardName(card)} on ${name}: ${word}${fault ? `, ${fault}` : ''}`;
  const filled = size && percent(card.holders.reduce((sum, holder) => sum + holder.count, 0) / size);
  return {index, kind: kind === 'gpu' && card.idle ? 'idle' : kind, word, title: word && title, holders, filled};
}

function node({name, facts, cards}) {
  return element('div', {className: 'node'},
    element('span', {}, name), ' ', element('small', {}, facts),
    element('div', {}, ...cards.map((each, place) => card(each, name, place))));
}

function card({index, kind, word, title, holders, filled}, node, place) {
  const at = `${node} ${place}`;
  return element('div', {className: `card ${kind}`},
    element('i', {ariaHidden: 'true'}, `${index ?? '\u00a0'}`),
    word && element('button', {title, ariaLabel: title, data: {search: node, at}}, word),
    ...holders.map(({job, part, idle, title, marked}) => element(
      'button', {className: classes(idle && 'idle', marked && 'marked'), title, ariaLabel: title, data: {job, at}},
      job, ...[part, idle && 'idle'].map(text => text && element('small', {}, text)))),
    filled && element('div', {className: 'filled', style: {'--part': filled}}));
}
