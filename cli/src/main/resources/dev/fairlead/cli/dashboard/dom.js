// What the panes are built from. Text only ever enters the page as text nodes and attributes.

export const byId = id => document.getElementById(id);

export function element(tag, {style = {}, data = {}, ...properties}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.entries(style).forEach(([name, value]) => made.style.setProperty(name, value));
  Object.assign(made.dataset, data);
  made.append(...children.filter(Boolean));
  return made;
}

export const classes = (...names) => names.filter(Boolean).join(' ');

/** A button that chooses a job, with {job}, or searches, with {search}. The page listens for both. */
export const link = (data, text) => element('button', {className: 'link', data}, text);

/** Gives the parent one child for each item, and builds only those whose item has changed. */
export function fill(parent, items, build) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  items.forEach((item, place) => {
    const key = JSON.stringify(item);
    const old = parent.children[place];
    if (old?.key !== key) {
      const child = Object.assign(build(item), {key});
      old ? old.replaceWith(child) : parent.append(child);
    }
  });
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  if (focused && !focused.isConnected) (successor(focused, parent) ?? parent.closest('[tabindex]'))?.focus({preventScroll: true});
}

/** The button that now stands for the same thing as one that was replaced. */
export function successor(old, parent) {
  const identity = button => JSON.stringify({...button.dataset});
  return [...parent.querySelectorAll('button')].find(button => identity(button) === identity(old));
}

/** Leaves the same text alone, which a screen reader would read out again. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
  target.hidden = !text;
}
