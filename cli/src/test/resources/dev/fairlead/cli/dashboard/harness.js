// Runs before the page. Its clock and its timers of a second or more move only when a test says so.
{
  let now = Date.now();
  let next = 1e6;
  const timers = new Map();
  const real = {setTimeout: setTimeout.bind(window), clearTimeout: clearTimeout.bind(window)};
  const add = (action, delay, repeats) => timers.set(++next, {action, delay, repeats, due: now + delay}) && next;
  Date.now = () => now;
  window.setTimeout = (action, delay = 0) => delay < 1000 ? real.setTimeout(action, delay) : add(action, delay, false);
  window.setInterval = (action, delay) => add(action, delay, true);
  window.clearTimeout = id => timers.delete(id) || real.clearTimeout(id);

  const all = selector => [...document.querySelectorAll(selector)];
  const words = element => element.innerText.replace(/\s+/g, ' ').trim();
  window.harness = {
    errors: [],
    advance(millis) {
      now += millis;
      for (const [id, timer] of [...timers].filter(([, {due}]) => due <= now)) {
        timer.repeats ? timer.due = now + timer.delay : timers.delete(id);
        timer.action();
      }
    },
    hide(hidden) {
      Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
      document.dispatchEvent(new Event('visibilitychange'));
    },
    texts: selector => all(selector).filter(element => element.checkVisibility()).map(words),
    names: selector => all(selector).map(element => element.ariaLabel),
    /** Those whose text is cut short or lies beside what the user sees, as its parents and the window clip it. */
    clipped: selector => all(selector).filter(element => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const {left, right} = range.getBoundingClientRect();
      for (let box = element; box; box = box.parentElement) {
        const edges = box.getBoundingClientRect();
        if (left < edges.left - 1 || right > edges.right + 1) return true;
      }
      return right > document.documentElement.clientWidth;
    }).map(words),
    /** Whether the user sees it without scrolling, with nothing on top. */
    isInView(selector) {
      const element = document.querySelector(selector);
      const {x, y, width, height} = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    },
    centre(selector) {
      const element = document.querySelector(selector);
      element.scrollIntoView({block: 'center'});
      const {x, y, width, height} = element.getBoundingClientRect();
      return {x: x + width / 2, y: y + height / 2};
    },
    painted: () => new Promise(done => requestAnimationFrame(() => real.setTimeout(done))),
  };
  addEventListener('error', event => harness.errors.push(event.message));
  addEventListener('unhandledrejection', event => harness.errors.push(`${event.reason?.stack}`));
  addEventListener('securitypolicyviolation', event => harness.errors.push(`refused ${event.blockedURI}`));
}
