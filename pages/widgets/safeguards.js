// On every page: no button acts twice, and no unsaved text is dropped.

const BUTTONS = ".stButton button, .stFormSubmitButton button"
// Text in these is unsaved until one of their buttons is pressed.
const FORMS = ".stForm, .stChatInput, [class*='st-key-kept-']"
const FIELDS = "textarea, input[type=text]:not([role=combobox])"
const PLACE = ["research", "report", "note", "edit", "source", "table"]
const DRAFT = "draft "
// How long the server may take to say that it has begun.
const ANSWER_MS = 1000

const isBusy = () => document.querySelector(".stApp").dataset.testScriptState !== "notRunning"
const fields = (window.fsrFields ??= new WeakMap())
let pressed = null
const isAnswering = event => isBusy() || event.timeStamp - pressed.at < ANSWER_MS

// The second click of a double click may land on another button, which has moved up into the place of the first.
function refuseRepeat(event) {
  const button = event.target.closest?.(BUTTONS)
  if (!button) return
  if (event.detail > 1 || (button === pressed?.button && isAnswering(event))) return event.stopImmediatePropagation()
  pressed = { button, at: event.timeStamp }
}

// Two forms may look alike but for their text. A form with a key of its own is known by that, whatever its text.
function nameOf(field, start) {
  const query = new URLSearchParams(location.search)
  const keyed = field.closest(FORMS).closest("[class*='st-key-']")?.className.match(/st-key-\S+/)[0]
  const text = keyed?.startsWith("st-key-kept-") ? "" : start
  return DRAFT + JSON.stringify([location.pathname, PLACE.map(name => query.get(name)), keyed, field.ariaLabel, text])
}

function keep(field) {
  if (!fields.has(field)) return
  const { name: earlier, start } = fields.get(field)
  sessionStorage.removeItem(earlier)
  // The address may have changed while the field stayed.
  const name = nameOf(field, start)
  fields.set(field, { name, start })
  if (field.value !== start) sessionStorage.setItem(name, JSON.stringify({ start, text: field.value }))
}

function forget(form) {
  for (const field of form?.querySelectorAll(FIELDS) ?? []) sessionStorage.removeItem(fields.get(field)?.name)
}

function restore(field) {
  const name = nameOf(field, field.value)
  const draft = JSON.parse(sessionStorage.getItem(name))
  fields.set(field, { name, start: field.value })
  if (!draft || draft.text === field.value) return
  field.closest(FORMS).dataset.restored = draft.start === field.value ? "same" : "changed"
  // React overrides the field's own setter, and would not notice the change.
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, draft.text)
  field.dispatchEvent(new Event("input", { bubbles: true }))
  setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })))
}

function greet() {
  if (document.querySelector(".st-key-sign-in")) return sessionStorage.clear()
  for (const form of document.querySelectorAll(FORMS)) {
    // Closing a dialog is a way of saying no.
    if (form.closest(".stDialog")) continue
    const refusal = form.querySelector(".fsr-message.error:not([data-seen])")
    refusal?.toggleAttribute("data-seen")
    for (const field of form.querySelectorAll(FIELDS)) {
      if (!fields.has(field)) restore(field)
      else if (refusal) keep(field)
    }
  }
}

const isUnsaved = field => fields.has(field) && sessionStorage.getItem(fields.get(field).name) !== null

function question(target) {
  const unsaved = selector => [...document.querySelectorAll(selector)].some(isUnsaved)
  if (target.closest?.("a[data-go], .stPageLink a") && unsaved(".st-key-kept-editor textarea")) {
    return "Your text is not saved. It will be here when you come back. Leave?"
  }
  // The next step, at the top of a page, works from what is saved.
  if (target.closest?.(".st-key-standing .stButton [kind=primary]") && unsaved(":is(.stForm, .st-key-kept-editor) textarea")) {
    return "Your text is not saved. Go on without it?"
  }
}

function confirmLeaving(event) {
  const asked = question(event.target)
  if (!asked || confirm(asked)) return
  event.preventDefault()
  event.stopImmediatePropagation()
}

function onSubmit(event) {
  const { target, key, type } = event
  const sends = target.matches?.("input, .stChatInput textarea") ? !event.shiftKey : event.ctrlKey || event.metaKey
  const entered = key === "Enter" && sends && target.closest?.(".stForm, .stChatInput")
  if (type === "click" ? target.closest?.(`${BUTTONS}, .stChatInput button`) : entered) forget(target.closest(FORMS))
}

export default function () {
  // This runs again on every page, each time perhaps as a new module, and only the last may listen.
  window.fsrGuarding?.abort()
  const { signal } = (window.fsrGuarding = new AbortController())
  const listen = (type, listener) => addEventListener(type, listener, { signal, capture: true })
  for (const listener of [confirmLeaving, refuseRepeat, onSubmit]) listen("click", listener)
  listen("keydown", onSubmit)
  listen("input", event => keep(event.target))
  // After a correction, the same button asks for something new.
  listen("input", () => (pressed = null))
  listen("beforeunload", event => [...document.querySelectorAll(FIELDS)].some(isUnsaved) && event.preventDefault())
  const observer = new MutationObserver(greet)
  observer.observe(document.body, { childList: true, subtree: true })
  const runs = new MutationObserver(() => isBusy() || (pressed = null))
  runs.observe(document.querySelector(".stApp"), { attributeFilter: ["data-test-script-state"] })
  signal.onabort = () => [observer, runs].forEach(one => one.disconnect())
  greet()
}
