// What the pages do in the browser: preview and open citations, and follow links without a reload.

const PREVIEW_DELAY = 150
const FIGURE = /\d[\d,.]*\d|\d/g
const one = selector => document.querySelector(selector)
const citationAt = event => event.target.closest?.("a.cite")

let ask = () => {}
let opener = null
let timer = 0

function hidePreview() {
  clearTimeout(timer)
  one("#preview")?.remove()
}

function showPreview(citation) {
  hidePreview()
  const content = one(`[data-preview="${citation.dataset.passage}"]`)
  if (!content || citation.hasAttribute("aria-current")) return
  const box = Object.assign(document.createElement("div"), { id: "preview", className: "fsr", role: "tooltip" })
  box.append(...content.cloneNode(true).childNodes)
  one(".stApp").append(box)
  const at = citation.getBoundingClientRect()
  const below = at.bottom + box.offsetHeight + 16 < innerHeight
  box.style.top = `${Math.max(8, below ? at.bottom + 6 : at.top - box.offsetHeight - 6)}px`
  box.style.left = `${Math.max(8, Math.min(at.left - 80, innerWidth - box.offsetWidth - 16))}px`
}

// In a long table the eye needs leading to the cells that the claim uses.
function highlightFigures(passage) {
  const wanted = new Set(passage.dataset.figures?.match(FIGURE)?.map(figure => figure.replaceAll(",", "")))
  const ranges = []
  const texts = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT)
  while (texts.nextNode()) {
    for (const found of texts.currentNode.data.matchAll(FIGURE)) {
      const dateLike = /^(\d\d?|(19|20)\d\d)$/.test(found[0]) && found.input[found.index + found[0].length] !== "%"
      if (dateLike || !wanted.has(found[0].replaceAll(",", ""))) continue
      const range = new Range()
      range.setStart(texts.currentNode, found.index)
      range.setEnd(texts.currentNode, found.index + found[0].length)
      ranges.push(range)
    }
  }
  CSS.highlights?.set("figure", new Highlight(...ranges))
  // A wide table scrolls sideways, and they may be in its last columns.
  for (const range of ranges) range.startContainer.parentElement.closest("td")?.scrollIntoView({ block: "nearest" })
}

function showPane(pane) {
  window.fsrUnanswered = null
  const passage = pane.querySelector(".passage.current")
  if (passage) {
    highlightFigures(passage)
    pane.querySelector(".around").scrollTop = passage.offsetTop - 56
  }
  if (opener) pane.focus({ preventScroll: true })
}

const seen = (window.fsrSeen ??= new WeakSet())

// Streamlit draws a page piece by piece, so this looks for what has just arrived.
function settle() {
  for (const element of document.querySelectorAll("#pane, [data-reveal]")) {
    if (seen.has(element)) continue
    seen.add(element)
    element.id === "pane" ? showPane(element) : element.scrollIntoView({ block: "start" })
  }
  const { passage, claim } = one("#pane")?.dataset ?? {}
  for (const citation of document.querySelectorAll("a.cite")) {
    const open = citation.dataset.passage === passage && (citation.dataset.claim ?? "") === claim
    citation.toggleAttribute("aria-current", open)
  }
}

function closePane() {
  window.fsrUnanswered = null
  ask({})
  opener?.focus({ preventScroll: true })
  opener = null
  hidePreview()
}

function onClick(event) {
  const link = event.target.closest?.(".fsr a, .fsr button")
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return
  const { passage, claim, view } = link.dataset
  if (link.matches(".close")) {
    closePane()
  } else if (passage) {
    if (!link.closest("#pane")) opener = link
    hidePreview()
    window.fsrUnanswered = { request: { passage, claim, view }, link }
    ask(window.fsrUnanswered.request)
  } else if (link.matches("[href^='#']")) {
    document.getElementById(decodeURIComponent(link.hash.slice(1)))?.scrollIntoView({ block: "start" })
  } else if (link.matches("[data-go]")) {
    history.pushState({}, "", link.href)
    dispatchEvent(new PopStateEvent("popstate"))
    if (!link.matches("[data-stay]")) one(".stMain")?.scrollTo(0, 0)
  } else {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" })
    return
  }
  event.preventDefault()
}

const listeners = {
  click: onClick,
  mouseover(event) {
    const citation = citationAt(event)
    if (citation) timer = setTimeout(showPreview, PREVIEW_DELAY, citation)
  },
  mouseout: event => citationAt(event) && hidePreview(),
  focusin: event => citationAt(event)?.matches(":focus-visible") && showPreview(event.target),
  focusout: hidePreview,
  wheel: hidePreview,
  keydown: event => event.key === "Escape" && (one("#pane") ? closePane() : hidePreview()),
}

export default function ({ parentElement, setTriggerValue }) {
  ask = request => setTriggerValue("open", request)
  // Streamlit gives its theme to components alone.
  const theme = getComputedStyle(parentElement.host ?? parentElement)
  for (const name of ["background-color", "primary-color"]) {
    document.documentElement.style.setProperty(`--fsr-${name}`, theme.getPropertyValue(`--st-${name}`))
  }
  // This runs again on every page and theme, each time perhaps as a new module, and only the last may listen.
  window.fsrListening?.abort()
  const { signal } = (window.fsrListening = new AbortController())
  for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener, { signal })
  const observer = new MutationObserver(settle)
  observer.observe(document.body, { childList: true, subtree: true })
  signal.onabort = () => observer.disconnect()
  settle()
  // A click while the page was still being drawn went to the last page's component, which nobody hears any more.
  const { request, link } = window.fsrUnanswered ?? {}
  window.fsrUnanswered = null
  if (link?.isConnected) ask(request)
  // The pointer may have come to rest on a citation before this script arrived.
  if (one("a.cite:hover") && !one("#pane")) showPreview(one("a.cite:hover"))
  return hidePreview
}
