// Fetches the cluster's state every few seconds, and keeps its age in view.
import {byId, say} from './dom.js';
import {duration} from './format.js';

const PAUSE_MILLIS = 3000;
const STALE_MILLIS = 15_000;
const TIMEOUT_MILLIS = 30_000;

export async function fetchJson(path) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(new Error(`no answer came within ${TIMEOUT_MILLIS / 1000} s`)), TIMEOUT_MILLIS);
  try {
    const answer = await fetch(path, {signal: request.signal}).catch(() => {
      throw request.signal.reason ?? new Error('fairlead dashboard no longer runs');
    });
    if (!answer.ok) throw new Error(await answer.text());
    return await answer.json();
  } finally {
    clearTimeout(timer);
  }
}

/** Hands each answer to the listener. A hidden tab asks for nothing. */
export function follow(listener) {
  // The age counts from the first request that got the latest pass of the scheduler, since a late or repeated answer is
  // no fresher than that.
  let asked, pass, failure, timer;
  let isRepeat = false;
  let isAsking = false;

  function showAge() {
    const age = Date.now() - asked;
    const delay = isRepeat ? "the operator's scheduler has not run since then" : 'waiting for the cluster to answer';
    const cause = failure ?? (age > STALE_MILLIS ? delay : undefined);
    say(byId('age'), asked ? `Updated ${duration(age / 1000)} ago` : failure ? 'No data' : 'Loading…');
    say(byId('trouble'), cause ? `${asked ? 'This page is out of date' : 'The cluster cannot be shown'}: ${cause}` : '');
  }

  async function refresh() {
    clearTimeout(timer);
    if (isAsking || (document.hidden && asked)) return;
    isAsking = true;
    const started = Date.now();
    try {
      const contents = await fetchJson('contents');
      listener(contents);
      isRepeat = contents.cluster.now === pass;
      if (!isRepeat) [asked, pass] = [started, contents.cluster.now];
      failure = undefined;
    } catch (error) {
      failure = error.message;
    }
    isAsking = false;
    showAge();
    timer = setTimeout(refresh, PAUSE_MILLIS);
  }

  document.addEventListener('visibilitychange', () => {
    showAge();
    refresh();
  });
  setInterval(showAge, 1000);
  refresh();
}
