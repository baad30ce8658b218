// The outline's table: reorder by dragging or with the arrow keys, edit in place, and report every row after a change.

const rowOf = element => element?.closest("tbody tr")

export default function ({ parentElement, data, setStateValue }) {
  // This runs again whenever the page does, and must not undo what is being typed.
  if (parentElement.querySelector(".outline")) return
  const root = Object.assign(document.createElement("div"), { className: "fsr", innerHTML: data })
  parentElement.append(root)
  const body = root.querySelector("tbody")

  const read = () =>
    [...body.rows].map(row => {
      const text = name => row.querySelector(`[data-column=${name}]`).textContent.replace(/\s+/g, " ").trim()
      const ticked = Boolean(row.querySelector(":checked"))
      return { id: row.dataset.id, title: text("title"), question: text("question"), words: text("words"), ticked }
    })
  let sent = JSON.stringify(read())
  function send() {
    const rows = read()
    if (JSON.stringify(rows) !== sent) setStateValue("rows", rows)
    sent = JSON.stringify(rows)
  }

  function drag(row) {
    const dragging = new AbortController()
    const on = (type, listener) => document.addEventListener(type, listener, { signal: dragging.signal })
    row.classList.add("dragged")
    on("pointermove", ({ clientY }) => {
      const isBelow = other => other.getBoundingClientRect().top + other.offsetHeight / 2 > clientY
      body.insertBefore(row, [...body.rows].find(other => other !== row && isBelow(other)) ?? null)
    })
    for (const type of ["pointerup", "pointercancel"]) {
      on(type, () => {
        dragging.abort()
        row.classList.remove("dragged")
        send()
      })
    }
  }

  let before = ""
  body.addEventListener("focusin", ({ target }) => (before = target.textContent))
  body.addEventListener("focusout", send)
  body.addEventListener("change", send)
  body.addEventListener("pointerdown", ({ target }) => target.matches(".handle") && drag(rowOf(target)))
  body.addEventListener("keydown", event => {
    const { target, key } = event
    const row = rowOf(target)
    if (target.isContentEditable && !event.isComposing && (key === "Enter" || key === "Escape")) {
      if (key === "Escape") target.textContent = before
      target.blur()
    } else if (target.matches(".handle") && (key === "ArrowUp" || key === "ArrowDown")) {
      // The neighbour moves, so that the handle keeps the focus.
      if (key === "ArrowUp") row.after(row.previousElementSibling ?? "")
      else row.before(row.nextElementSibling ?? "")
      send()
    } else {
      return
    }
    event.preventDefault()
  })
}
