// Numbers, times and names in words.

const HOUR = {hour: '2-digit', minute: '2-digit', hourCycle: 'h23'};
const TODAY = new Intl.DateTimeFormat([], HOUR);
const THIS_YEAR = new Intl.DateTimeFormat([], {...HOUR, month: 'short', day: 'numeric'});
const ANY_YEAR = new Intl.DateTimeFormat([], {...HOUR, month: 'short', day: 'numeric', year: 'numeric'});

export const ZONE = TODAY.resolvedOptions().timeZone;

export const percent = part => `${(100 * part).toFixed(1)}%`;
export const number = value => value.toLocaleString('en');
export const decimal = value => `${+value.toFixed(2)}`;
export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? '' : 's'}`;
export const memory = mib => mib < 1024 ? `${Math.round(mib)} MiB` : `${+(mib / 1024).toFixed(1)} GiB`;
export const stateWord = state => state.toLowerCase().replaceAll('_', ' ');

/** A stand-in is usually named as its workload, which then says all. */
export const nameOf = ({name, workload}) => !workload ? name : workload.endsWith(`/${name}`) ? workload : `${name} (${workload})`;

/** With the date unless it is today's. */
export function clock(seconds, now) {
  const [time, today] = [new Date(seconds * 1000), new Date(now * 1000)];
  if (time.getFullYear() !== today.getFullYear()) return ANY_YEAR.format(time);
  return (time.getMonth() === today.getMonth() && time.getDate() === today.getDate() ? TODAY : THIS_YEAR).format(time);
}

export function duration(seconds) {
  if (seconds < 120) return `${Math.max(0, Math.floor(seconds))} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 2 * 86400 ? `${+(seconds / 3600).toFixed(1)} h` : `${+(seconds / 86400).toFixed(1)} d`;
}
