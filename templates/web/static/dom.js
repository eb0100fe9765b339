// Users' words only ever become text nodes here.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (onclick, properties, ...children) =>
  element("button", { type: "button", onclick, ...properties }, ...children);

export const byId = id => document.getElementById(id);
