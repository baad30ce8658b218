// Seconds from an action until `sign` is on the page and the frame that holds it is painted.
async (element, { sign, text }) => {
  const frame = () => new Promise(requestAnimationFrame)
  const grid = () => [...document.querySelectorAll("iframe")].find(one => one.offsetHeight)?.contentDocument
  const there = () =>
    [document, grid()].some(root =>
      [...(root?.querySelectorAll(sign) ?? [])].some(found => found.offsetHeight && found.textContent.includes(text)),
    )
  if (there()) throw new Error(`${sign} is there before the action`)
  const start = performance.now()
  if (element.matches("input")) {
    const enter = { key: "Enter", code: "Enter", keyCode: 13, charCode: 13, bubbles: true }
    for (const type of ["keydown", "keypress"]) element.dispatchEvent(new KeyboardEvent(type, enter))
  } else {
    element.click()
  }
  while (!there()) {
    if (performance.now() - start > 60_000) throw new Error(`${sign} did not appear`)
    await frame()
  }
  await frame()
  return (performance.now() - start) / 1000
}
