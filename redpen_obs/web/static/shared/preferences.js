// What this browser remembers about the person at it.

/** `name` goes in the as-run log; `output` is the sound device for clips. */
export const preference = (key) => localStorage.getItem(`redpen.${key}`) ?? "";

export const prefer = (key, value) => localStorage.setItem(`redpen.${key}`, value);

/** A request's body, with the person's name if they gave one. */
export const signed = (body = {}) => (preference("name") ? { ...body, by: preference("name") } : body);
