// A row for each job, or for an array's waiting tasks together.
import {byId, classes, element, fill, link} from './dom.js';
import {clock, counted, decimal, nameOf, stateWord} from './format.js';

export function showQueue(jobs, now, isChosen) {
  fill(byId('queue'), jobs.map(job => ({
    id: job.label,
    tasks: job.count > 1 && counted(job.count, 'task'),
    name: nameOf(job),
    state: stateWord(job.state),
    idle: job.idle,
    where: [job.reason !== 'None' && job.reason, job.nodeList].filter(Boolean).join(' on '),
    start: job.start ? clock(job.start, now) : '–',
    gpus: decimal(job.gpus),
    user: job.user ?? job.namespace,
    account: job.account,
    partition: job.partition,
    chosen: isChosen(job.label),
  })), row);
}

function row({id, tasks, name, state, idle, where, start, gpus, user, account, partition, chosen}) {
  const cell = (column, text, className = '') => element('td', {className, data: {column}}, text);
  return element('tr', {className: classes(chosen && 'marked'), data: {job: id}},
    element('td', {}, link({job: id}, id), ' ', tasks && element('small', {}, tasks)),
    element('td', {}, name),
    element('td', {className: 'short'}, state, ' ', idle && element('small', {className: 'idle'}, 'idle GPU')),
    element('td', {}, where),
    cell('start', start, 'short'), cell('GPUs', gpus, 'short'), cell('user', user), cell('account', account), cell('partition', partition));
}
