// Numbers as text, and text as elements. Nothing from the server is ever parsed as markup.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves an unchanged text alone, so that a selection in it survives a refresh. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function scaled(number, step, units) {
  let unit = 0;
  for (; number >= 1000 && unit + 1 < units.length; unit++) number /= step;
  return number.toFixed(unit > 0 && number < 100 ? 1 : 0) + units[unit];
}

export const count = (number) => scaled(number, 1000, ["", " k", " M", " G", " T"]);
export const bytes = (number) => (number ? scaled(number, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]) : "–");

export function duration(micros) {
  const seconds = micros / 1e6;
  if (seconds < 1) return `${(micros / 1000).toFixed(micros < 10000 ? 1 : 0)} ms`;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172800 ? `${(seconds / 3600).toFixed(1)} h` : `${Math.floor(seconds / 86400)} days`;
}
