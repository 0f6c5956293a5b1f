// The share tree, with each account's and member's use against its entitlement.
import {byId, element, fill} from './dom.js';
import {percent} from './format.js';

export const showShares = rows => fill(byId('shares'), rows.map(item), row);

function item({account, user, namespace, partition, depth, shares, normShares, effectiveUsage, fairShare}) {
  const member = user ?? (namespace && `namespace ${namespace}`);
  return {
    name: (member ?? account) + (partition ? ` in ${partition}` : ''),
    isMember: Boolean(member),
    depth,
    used: percent(effectiveUsage),
    // One that has its parent's shares has no entitlement to be over or under.
    entitled: shares === 'parent' ? null : percent(normShares),
    over: effectiveUsage - normShares > 1e-9,
    fairShare: fairShare?.toFixed(3),
  };
}

function row({name, isMember, depth, used, entitled, over, fairShare}) {
  const title = over ? 'over its share' : 'within its share';
  const verdict = entitled
    ? element('div', {className: `gauge ${over ? 'over' : 'within'}`, role: 'img', title, ariaLabel: title, style: {'--used': used, '--entitled': entitled}})
    : element('small', {}, 'as its parent');
  return element('tr', {className: isMember ? 'member' : 'account'},
    element('td', {style: {'padding-left': `${Math.min(depth - 1, 6) * .7}rem`}}, name),
    ...[used, entitled ?? '–', verdict, fairShare].map(cell => element('td', {className: 'short'}, cell)));
}
