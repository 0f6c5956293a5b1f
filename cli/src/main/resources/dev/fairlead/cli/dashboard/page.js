// Holds what the user has searched for and chosen, keeps that in the address, and has the panes drawn.
import {showCards} from './cards.js';
import {byId, say, successor} from './dom.js';
import {fetchJson, follow} from './feed.js';
import {number, ZONE} from './format.js';
import {meet, parseId} from './ids.js';
import {showJob} from './job.js';
import {modelOf} from './model.js';
import {showPlan} from './plan.js';
import {showQueue} from './queue.js';
import {search} from './search.js';
import {showShares} from './shares.js';
import {showFound, showSummary} from './summary.js';

const PAGE = {cards: 60, plan: 40, queue: 100, shares: 200};
// An explanation costs the operator a pass over the queue, so it is renewed less often than the rest.
const REPORT_MILLIS = 15_000;

const shown = {...PAGE};
let model;
/** The chosen job's id, and the latest report on it. */
let choice;
/** The button that chose it and its pane, where the focus goes back to. */
let opener;

/** The first items of a long list, with a button for more. */
function page(list, items, ifNone) {
  const left = items.length - shown[list];
  say(byId(`more-${list}`), left > 0 ? `Show more (${number(left)} left)` : '');
  say(byId(`no-${list}`), items.length ? '' : ifNone);
  return items.slice(0, shown[list]);
}

/** A test of whether an id, such as a holder's, is of the chosen job. A task may go by its own number. */
function chosenTest() {
  const ids = choice && (model.jobs.find(job => job.rawId !== job.id && `${job.rawId}` === choice.id)?.ids ?? parseId(choice.id));
  return id => Boolean(ids) && parseInt(id) === ids.id && meet(ids, parseId(id));
}

function show() {
  byId('job').hidden = !choice;
  document.body.classList.toggle('chosen', Boolean(choice));
  if (!model) return;
  const typed = byId('search').value.trim();
  const found = search(model, typed);
  const isChosen = chosenTest();
  const foundIds = new Set(found.isSearch ? found.jobs.flatMap(job => job.slots.map(slot => slot.id)) : []);
  const isMarked = choice ? isChosen : id => foundIds.has(id);
  const noNode = found.isSearch ? 'No node matches.' : 'There are no nodes.';

  showFound(found, typed);
  showCards(model, page('cards', found.nodes, noNode), isMarked);
  showPlan(model, page('plan', found.nodes, noNode), found.reservations, byId('span').value * 3600, isMarked);
  showQueue(page('queue', found.jobs, found.isSearch ? 'No job matches.' : 'No job runs or waits.'), model.now, isChosen);
  showShares(page('shares', model.shares, 'There are no accounts.'));
  if (choice) {
    showJob(choice.id, choice, model, isChosen);
    renewReport(choice, model.jobs.filter(job => isChosen(job.label)).map(job => `${job.label} ${job.state} ${job.reason}`).join());
  }
}

/** Asks again when the job's rows have changed, or after a while. */
async function renewReport(chosen, rows) {
  if (chosen.isAsking || (chosen.rows === rows && Date.now() - chosen.answered < REPORT_MILLIS)) return;
  Object.assign(chosen, {isAsking: true, rows});
  try {
    Object.assign(chosen, {report: await fetchJson(`job?${new URLSearchParams({id: chosen.id, zone: ZONE})}`), trouble: undefined});
  } catch (failure) {
    chosen.trouble = failure.message;
  }
  Object.assign(chosen, {isAsking: false, answered: Date.now()});
  show();
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  byId('search').value = query.get('q') ?? '';
  byId('span').value = query.get('hours') ?? '6';
  byId('span').value ||= '6';
  if (query.get('job') !== choice?.id) choice = query.get('job') ? {id: query.get('job')} : undefined;
  show();
}

/** A click is a step that Back undoes. Typing is not. */
function writeAddress(isStep) {
  const fields = {q: byId('search').value, job: choice?.id, hours: byId('span').value !== '6' && byId('span').value};
  const query = `${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  history[isStep ? 'pushState' : 'replaceState'](null, '', location.pathname + (query && `?${query}`));
  show();
}

function close() {
  choice = undefined;
  writeAddress(true);
  (opener ? successor(opener.button, opener.pane) ?? opener.pane : byId('search')).focus();
}

addEventListener('click', ({target}) => {
  const source = target.closest('[data-job], [data-search]');
  const {job, search: words} = source?.dataset ?? {};
  if (words !== undefined) {
    byId('search').value = words;
    writeAddress(true);
  } else if (job && (source.tagName === 'BUTTON' || getSelection().isCollapsed)) {
    opener = {button: source, pane: source.closest('.pane') ?? byId('found')};
    if (job !== choice?.id) choice = {id: job};
    writeAddress(true);
    byId('job').focus();
  }
});
addEventListener('keydown', event => {
  if (event.key === '/' && event.target !== byId('search')) {
    event.preventDefault();
    byId('search').select();
    byId('search').focus();
  } else if (event.key === 'Escape' && choice) {
    event.preventDefault();
    close();
  }
});
addEventListener('popstate', readAddress);
byId('close').addEventListener('click', close);
byId('search').addEventListener('input', () => writeAddress(false));
byId('span').addEventListener('change', () => writeAddress(false));
for (const list of Object.keys(PAGE)) {
  byId(`more-${list}`).addEventListener('click', () => {
    shown[list] += PAGE[list];
    show();
  });
}

readAddress();
follow(contents => {
  model = modelOf(contents);
  showSummary(model);
  show();
});
