// Views skip work whose inputs are the same as last time.

/** Compares by identity. @param {unknown[]} inputs @param {unknown[]} [before] */
export const sameInputs = (inputs, before = []) => inputs.every((input, at) => input === before[at]);
