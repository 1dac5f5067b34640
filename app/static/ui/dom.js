// Typed shorthands for making and finding elements.

/** @param {string} className */
export const div = (className) => Object.assign(document.createElement("div"), { className });

/** The first match, where there is sure to be one. @param {ParentNode} parent @param {string} selector */
export const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @param {ParentNode} parent @param {string} selector */
export const findAll = (parent, selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector)),
];

/** The value of the control that raised an event. @param {Event} event */
export const inputValue = ({ target }) => /** @type {HTMLInputElement} */ (target).value;

/** A form's submit listener, which does `action` in place of loading a page. @param {() => unknown} action */
export const onSubmit = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};
